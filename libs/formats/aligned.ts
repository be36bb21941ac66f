import { InputError } from '../foundation/errors.js';
import { languageOfCode, languageOfName } from './language-names.js';
import { linesOf } from './lines.js';
import type { InputFile, Unit } from './units.js';

/** A text file that may be line-aligned with others. */
export interface Side extends Partial<SideName> {
  file: InputFile;
  /** With no partner, it may still be a list, or a table with another delimiter. */
  mayBeTable?: boolean;
}

interface SideName {
  /** The rest of the name, which its partners share. */
  stem: string;
  language?: string;
  role?: 'source' | 'target';
}

const ROLES = new Map<string, SideName['role']>([
  ['src', 'source'],
  ['source', 'source'],
  ['tgt', 'target'],
  ['trg', 'target'],
  ['target', 'target'],
]);

/** What `corpus.en`, `corpus.pt_BR.gz`, `corpus-de.txt`, `german.txt` or `train.src` says of its side. */
export function nameOfSide(name: string): SideName | undefined {
  const bare = name.replace(/\.gz$/i, '');
  const patterns = /\.txt$/i.test(bare)
    ? [
        /(?<=^|[./\\_ -])([a-z]{2,3}[_-](?:[A-Z]{2}|[A-Z][a-z]{3}))\.(?:txt|TXT)$/,
        /(?<=^|[./\\_ -])([a-z]+)\.txt$/i,
      ]
    : [/\.([\w-]+)$/];
  for (const pattern of patterns) {
    const match = pattern.exec(bare);
    if (!match) continue;
    const word = match[1]!;
    const role = ROLES.get(word.toLowerCase());
    const language = role ? undefined : (languageOfCode(word) ?? languageOfName(word));
    if (role || language) return { stem: bare.slice(0, match.index), language, role };
  }
  return undefined;
}

/** Joins files whose names differ only in their side. With `joinsAnyTwo`, two that are left over are partners too. */
export function groupAligned(sides: Side[], joinsAnyTwo: boolean): Side[][] {
  const byStem = new Map<string | Side, Side[]>();
  for (const side of sides) byStem.set(side.stem ?? side, [...(byStem.get(side.stem ?? side) ?? []), side]);
  const groups = [...byStem.values()];
  const lone = groups.filter((group) => group.length === 1).flat();
  const areOneLanguage = lone[0]?.language !== undefined && lone[0].language === lone[1]?.language;
  const joined =
    joinsAnyTwo && lone.length === 2 && !areOneLanguage
      ? [...groups.filter((group) => group.length > 1), inUsersOrder(lone)]
      : groups;
  return joined.map((group) =>
    group.toSorted((a, b) => Number(a.role === 'target') - Number(b.role === 'target')),
  );
}

/** One name alone that ends like a language, as `chapter-it.txt` does, is no evidence. */
function inUsersOrder(sides: Side[]): Side[] {
  return sides.every((side) => side.language)
    ? sides
    : sides.map((side) => ({ ...side, language: undefined }));
}

/** One unit for each line number. Only LF ends a line, unless a file has none: texts may hold other breaks. */
export async function* readAligned(sides: Side[], encoding?: string): AsyncIterable<Unit[]> {
  const cursors = sides.map(({ file }) => new LineCursor(file, encoding));
  try {
    for (let line = 0; ;) {
      let count = Infinity;
      for (const cursor of cursors) count = Math.min(count, await cursor.fill());
      if (count === 0) return await checkEnds(cursors, line);
      const columns = cursors.map((cursor) => cursor.take(count));
      const units: Unit[] = [];
      for (let at = 0; at < count; at++) {
        const variants = sides.map(({ language }, side) => ({ language, text: columns[side]![at]! }));
        line++;
        if (variants.some(({ text }) => text.trim() !== '')) units.push({ line, variants });
      }
      yield units;
    }
  } finally {
    for (const cursor of cursors) await cursor.close();
  }
}

/** Blank lines past the end of the shortest file are an editor's doing. */
async function checkEnds(cursors: LineCursor[], shared: number): Promise<void> {
  for (const cursor of cursors) {
    let [count, hasText] = [shared, false];
    for (let ready = await cursor.fill(); ready > 0; ready = await cursor.fill()) {
      hasText = cursor.take(ready).some((line) => line.trim() !== '') || hasText;
      count += ready;
    }
    if (!hasText) continue;
    const shortest = cursors.find((other) => other.taken === shared && other.isEnded)!;
    throw new InputError(
      `${cursor.file.name} has ${count} lines, but ${shortest.file.name} has ${shared}. Line-aligned files need ` +
        'one line for each segment, in the same order: look for a segment that is broken over two lines.',
    );
  }
}

class LineCursor {
  taken = 0;
  isEnded = false;
  private lines: string[] = [];
  private readonly batches: AsyncGenerator<string[]>;

  constructor(
    readonly file: InputFile,
    encoding?: string,
  ) {
    this.batches = linesOf(file, encoding);
  }

  /** How many lines are ready; none only at the end. */
  async fill(): Promise<number> {
    if (this.lines.length === 0) {
      const next = await this.batches.next();
      if (next.done) this.isEnded = true;
      else this.lines = next.value;
    }
    return this.lines.length;
  }

  take(count: number): string[] {
    this.taken += count;
    return this.lines.splice(0, count);
  }

  async close(): Promise<void> {
    await this.batches.return(undefined);
  }
}
