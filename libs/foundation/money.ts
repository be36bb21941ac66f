/** The ledger counts in millionths of a dollar, so that its sums are exact. */
export const MICROS_PER_DOLLAR = 1e6;

export function toMicros(amount: number): number {
  return Math.round(amount * MICROS_PER_DOLLAR);
}

/** A sum. Compute costs fractions of a cent, so a small one has four decimals. */
export function dollars(micros: number): string {
  const digits = micros !== 0 && Math.abs(micros) < 50_000 ? 4 : 2;
  return format(micros / MICROS_PER_DOLLAR, digits, digits);
}

/** A price that was set in dollars, with as many decimals as the ledger keeps. */
export function formatPrice(price: number): string {
  return format(price, 2, 6);
}

function format(amount: number, minimumFractionDigits: number, maximumFractionDigits: number): string {
  const digits = { minimumFractionDigits, maximumFractionDigits };
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}
