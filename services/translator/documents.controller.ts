import { Controller, Headers, HttpCode, Post, Query, Req, Res, StreamableFile } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  documentRequestSchema,
  type DocumentRequest,
  type DocumentResponse,
} from '../../libs/contracts/documents.js';
import { PROGRESS_STREAM_TYPE } from '../../libs/contracts/http.js';
import { DOCUMENT_FORMATS } from '../../libs/documents/formats.js';
import { InputError } from '../../libs/foundation/errors.js';
import { streamProgress } from '../../libs/platform/progress-stream.js';
import { DocumentsService, type TranslatedDocument } from './documents.service.js';

@Controller('v1')
export class DocumentsController {
  constructor(private readonly documents: DocumentsService) {}

  /** The body is the file, as `application/octet-stream`. */
  @Post('documents')
  @HttpCode(200)
  async translate(
    @Query({ schema: documentRequestSchema }) request: DocumentRequest,
    @Req() { raw, headers }: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
    @Headers('accept') accept?: string,
  ): Promise<DocumentResponse | StreamableFile> {
    if (!headers['content-type']?.startsWith('application/octet-stream'))
      throw new InputError('Send the file as the body, with Content-Type: application/octet-stream.');
    // A request that is destroyed when its file is refused could not be told why.
    const content = raw.iterator({ destroyOnReturn: false });
    const file = await this.documents.receive(request, content, Number(headers['content-length'] ?? 0));
    if (accept === PROGRESS_STREAM_TYPE)
      return streamProgress(async (supervision) =>
        asJson(await this.documents.translate(file, request, supervision)),
      );

    const translated = await this.documents.translate(file, request);
    if (accept === 'application/json') return asJson(translated);
    const { domain, version, model, format, encoding, skipped, warnings } = translated.report;
    void reply.headers({
      ...(domain !== null && { 'attune-domain': encodeURI(domain) }),
      'attune-version': version,
      'attune-model': encodeURI(model),
      'attune-skipped': skipped,
      'attune-warnings': warnings.length,
    });
    // As an attachment, so that a browser never runs a user's HTML as a page of this server.
    return new StreamableFile(translated.content, {
      type: DOCUMENT_FORMATS[format].mediaType + (encoding === null ? '' : `; charset=${encoding}`),
      disposition: 'attachment',
    });
  }
}

function asJson({ report, content }: TranslatedDocument): DocumentResponse {
  return { ...report, content: content.toString('base64') };
}
