import { Injectable } from '@nestjs/common';
import type { DroppedRequest, ExportRequest } from '../../libs/contracts/corpora.js';
import { isTermRole, shapeOf } from '../../libs/contracts/roles.js';
import { droppedWriterFor } from '../../libs/formats/dropped-rows.js';
import { mediaTypeOf, outputFormatOf, writerFor } from '../../libs/formats/write.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { DroppedScope } from '../../libs/store/corpus-repository.js';
import { Store } from '../../libs/store/store.js';

export interface Export {
  rows: number;
  mediaType: string;
  content: AsyncIterable<string | Uint8Array>;
}

/** Writes what a direction holds as a file, a page at a time. */
@Injectable()
export class CorporaExports {
  constructor(private readonly store: Store) {}

  async of({ role, name, format, ...selector }: ExportRequest): Promise<Export> {
    const { directions, segments, imports } = this.store;
    const { id, from, to } = await directions.require(selector);
    if (role === 'dropped') return this.#dropped({ direction_id: id }, { name, format });
    if (outputFormatOf(name, format).name === 'tbx' && !isTermRole(role)) {
      throw new InputError(
        `TBX holds terms, so it suits --as glossary, not --as ${role}. End the name in .tmx.`,
      );
    }
    const rows = imports.corpora.rows(id, role, await segments.lastPosition(id));
    return {
      rows: await imports.corpora.count(id, role),
      mediaType: mediaTypeOf(name, format),
      content: await started(writerFor(name, format)(rows, { from, to, shape: shapeOf(role) })),
    };
  }

  async droppedBy(importId: string, request: DroppedRequest): Promise<Export> {
    await this.store.imports.get(importId);
    return this.#dropped({ import_id: importId }, request);
  }

  async #dropped(scope: DroppedScope, { name, format }: DroppedRequest): Promise<Export> {
    const { corpora } = this.store.imports;
    const content = droppedWriterFor(name, format)(corpora.droppedRows(scope));
    return { rows: await corpora.countDropped(scope), mediaType: mediaTypeOf(name, format), content };
  }
}

/** Takes the first chunk, so that a writer's refusal of the set is the answer, and not a broken download. */
async function started<Chunk>(content: AsyncIterable<Chunk>): Promise<AsyncIterable<Chunk>> {
  const iterator = content[Symbol.asyncIterator]();
  const first = await iterator.next();
  return (async function* () {
    if (first.done) return;
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => iterator };
  })();
}
