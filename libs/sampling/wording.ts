const NUMBERS = new Intl.NumberFormat('en-US');

/** As `1 segment` or `1,200 segments`. */
export function counted(count: number, noun: string): string {
  return `${NUMBERS.format(count)} ${noun}${count === 1 ? '' : 's'}`;
}
