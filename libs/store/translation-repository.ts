import type { Pair } from '../foundation/pairs.js';
import { PIPELINE_REVISION } from '../text/revision.js';
import { textHash } from './hashes.js';
import { inChunks } from './rows.js';
import type { Database } from './tables.js';

/** What each version made of test and general text. Only the current text pipeline's output is returned. */
export class TranslationRepository {
  constructor(private readonly database: Database) {}

  /** From source text to translation, for those of `texts` that are stored. */
  async find(directionId: string, version: number, texts: readonly string[]): Promise<Map<string, string>> {
    const found = new Map<string, string>();
    for (const chunk of inChunks(texts)) {
      const byHash = new Map(chunk.map((text) => [textHash(text), text]));
      const rows = await this.database
        .selectFrom('translations')
        .select(['text_hash', 'translation'])
        .where('direction_id', '=', directionId)
        .where('version', '=', version)
        .where('pipeline_revision', '=', PIPELINE_REVISION)
        .where('text_hash', 'in', [...byHash.keys()])
        .execute();
      for (const row of rows) found.set(byHash.get(row.text_hash)!, row.translation);
    }
    return found;
  }

  async save(directionId: string, version: number, pairs: readonly Pair[]): Promise<void> {
    for (const chunk of inChunks(pairs)) {
      const rows = chunk.map(({ source, target }) => ({
        direction_id: directionId,
        version,
        pipeline_revision: PIPELINE_REVISION,
        text_hash: textHash(source),
        translation: target,
      }));
      await this.database
        .insertInto('translations')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }
}
