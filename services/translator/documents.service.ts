import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import type { Translation } from '../../libs/compute/jobs.js';
import type { DocumentReport, DocumentRequest } from '../../libs/contracts/documents.js';
import type { TranslateRequest } from '../../libs/contracts/translations.js';
import { BATCHES_IN_FLIGHT, BatchProgress, inBatches } from '../../libs/documents/batches.js';
import { documentFormat } from '../../libs/documents/formats.js';
import { checkDocumentSize } from '../../libs/documents/limits.js';
import { memoryFile } from '../../libs/formats/input-file.js';
import type { InputFile } from '../../libs/formats/units.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { Store } from '../../libs/store/store.js';
import { TranslatorService } from './translator.service.js';

export interface TranslatedDocument {
  report: DocumentReport;
  content: Buffer;
}

type Choice = Omit<TranslateRequest, 'text'>;

@Injectable()
export class DocumentsService {
  constructor(
    private readonly store: Store,
    private readonly translator: TranslatorService,
  ) {}

  /** Into memory, so that not even a crash leaves a copy behind. */
  async receive(
    request: DocumentRequest,
    content: AsyncIterable<Uint8Array>,
    announcedBytes: number,
  ): Promise<InputFile> {
    const { name = 'The document', format } = request;
    documentFormat(name, format);
    checkDocumentSize(name, announcedBytes);
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of content) {
      checkDocumentSize(name, (bytes += chunk.length));
      chunks.push(chunk);
    }
    return memoryFile(name, Buffer.concat(chunks));
  }

  async translate(
    file: InputFile,
    request: DocumentRequest,
    supervision: Supervision = {},
  ): Promise<TranslatedDocument> {
    const { name: _, format: named, encoding, unwrap, ...choice } = request;
    const format = documentFormat(file.name, named);
    // Checks the choice, and pins the version, so that one file never mixes two.
    const { domain, version, model } = await this.translator.translate({ ...choice, text: [] }, supervision);
    const { from, to } =
      domain === null
        ? { from: choice.from!, to: choice.to! }
        : await this.store.directions.require({ domain, from: choice.from, to: choice.to });

    const { openDocument } = await import('../../libs/documents/open.js');
    const document = await openDocument(file, { from, to, format, encoding, unwrap });
    const texts = document.segments.map(({ text }) => text);
    const byText = await this.#translateAll(
      [...new Set(texts)],
      { ...choice, from, to, version },
      supervision,
    );
    const content = await buffer(document.write(texts.map((text) => byText.get(text)!.text)));
    const { segments, skipped = [] } = document;
    const warnings = [
      ...skipped.map(({ line, fault }) => ({ line, message: `This unit was skipped: ${fault}.` })),
      ...segments.flatMap(({ text, line }) =>
        byText.get(text)!.warnings.map((message) => ({ line, message })),
      ),
    ].sort((first, second) => first.line - second.line);
    const written = { format, encoding: document.writtenEncoding?.() ?? null };
    const counts = { segments: segments.length, skipped: skipped.length };
    return { report: { domain, version, model, ...written, ...counts, warnings }, content };
  }

  async #translateAll(
    texts: string[],
    choice: Choice,
    supervision: Supervision,
  ): Promise<Map<string, Translation>> {
    const byText = new Map<string, Translation>();
    const progress = new BatchProgress(texts.length, supervision.onProgress);
    const translateBatch = async (text: string[]) => {
      const { translations } = await progress.follow(text.length, (onProgress) =>
        this.translator.translate({ ...choice, text }, { ...supervision, onProgress }),
      );
      for (const [index, translation] of translations.entries()) byText.set(text[index]!, translation);
    };
    await Readable.from(inBatches(texts)).forEach(translateBatch, { concurrency: BATCHES_IN_FLIGHT });
    return byText;
  }
}
