import type { Interval } from '../scoring/intervals.js';

export const MICROS_PER_DOLLAR = 1e6;

export function count(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

/** Compute costs fractions of a cent, so a small sum has four decimals. */
export function dollars(micros: number): string {
  const digits = micros > 0 && micros < 50_000 ? 4 : 2;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return `$${(micros / MICROS_PER_DOLLAR).toLocaleString('en-US', options)}`;
}

export function signed(points: number, digits = 2): string {
  const text = Math.abs(points).toFixed(digits);
  return Number(text) === 0 ? text : `${points > 0 ? '+' : '-'}${text}`;
}

export function signedRange({ low, high }: Interval): string {
  return `${signed(low)} to ${signed(high)}`;
}
