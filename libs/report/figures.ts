import type { Interval } from '../scoring/intervals.js';

export function count(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

export function signed(points: number, digits = 2): string {
  const text = Math.abs(points).toFixed(digits);
  return Number(text) === 0 ? text : `${points > 0 ? '+' : '-'}${text}`;
}

export function signedRange({ low, high }: Interval): string {
  return `${signed(low)} to ${signed(high)}`;
}
