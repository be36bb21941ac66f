import { printable } from './printable.js';

export interface Column {
  title: string;
  /** Left unless given. */
  align?: 'left' | 'right';
}

export const right = (title: string): Column => ({ title, align: 'right' });

export function formatTable(columns: readonly Column[], rows: readonly (readonly string[])[]): string {
  const lines = [columns.map((column) => column.title), ...rows].map((row) => row.map(printable));
  const widths = columns.map((_, index) =>
    lines.reduce((widest, line) => Math.max(widest, line[index]?.length ?? 0), 0),
  );
  const formatLine = (line: string[]) =>
    columns
      .map(({ align }, index) => {
        const cell = line[index] ?? '';
        return align === 'right' ? cell.padStart(widths[index]!) : cell.padEnd(widths[index]!);
      })
      .join('  ')
      .trimEnd();
  return lines.map(formatLine).join('\n');
}
