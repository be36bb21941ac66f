import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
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
    const { directions, segments, corpora } = this.store;
    const { id, from, to } = await directions.require(selector);
    if (role === 'dropped') return this.#dropped({ direction_id: id }, { name, format });
    if (outputFormatOf(name, format).name === 'tbx' && !isTermRole(role)) {
      throw new InputError(
        `TBX holds terms, so it suits --as glossary, not --as ${role}. End the name in .tmx.`,
      );
    }
    const lastPosition = await segments.lastPosition(id);
    const write = () =>
      writerFor(name, format)(corpora.rows(id, role, lastPosition), {
        from,
        to,
        shape: shapeOf(role),
      });
    return exportOf(await corpora.count(id, role), { name, format }, write);
  }

  async droppedBy(importId: string, request: DroppedRequest): Promise<Export> {
    await this.store.imports.get(importId);
    return this.#dropped({ import_id: importId }, request);
  }

  async #dropped(scope: DroppedScope, { name, format }: DroppedRequest): Promise<Export> {
    const { corpora } = this.store;
    const writer = droppedWriterFor(name, format);
    return exportOf(await corpora.countDropped(scope), { name, format }, () =>
      writer(corpora.droppedRows(scope)),
    );
  }
}

async function exportOf(
  rows: number,
  { name, format }: DroppedRequest,
  write: () => Export['content'],
): Promise<Export> {
  // A workbook may refuse any row, and a download that has begun cannot say why it ends. So it is tried first.
  if (outputFormatOf(name, format).name === 'xlsx') await finished(Readable.from(write()).resume());
  return { rows, mediaType: mediaTypeOf(name, format), content: write() };
}
