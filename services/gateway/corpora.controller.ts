import { Readable } from 'node:stream';
import {
  Body,
  Controller,
  Get,
  HttpCode,
  Param,
  Post,
  Query,
  Req,
  Res,
  StreamableFile,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  droppedRequestSchema,
  exportRequestSchema,
  importRequestSchema,
  type CorpusView,
  type DroppedRequest,
  type ExportRequest,
  type ImportRequest,
  type ImportResult,
  type Upload,
} from '../../libs/contracts/corpora.js';
import { directionSelectorSchema, type DirectionSelector } from '../../libs/contracts/directions.js';
import { ROW_COUNT_HEADER } from '../../libs/contracts/http.js';
import { operationIdSchema, type Operation } from '../../libs/contracts/tasks.js';
import { CorporaExports, type Export } from './corpora-exports.js';
import { CorporaService } from './corpora.service.js';

@Controller('v1')
export class CorporaController {
  constructor(
    private readonly corpora: CorporaService,
    private readonly exports: CorporaExports,
  ) {}

  /** The body is the file, as `application/octet-stream`. */
  @Post('uploads')
  upload(@Req() request: FastifyRequest): Promise<Upload> {
    // A request that is destroyed when its upload fails could not be told why.
    return this.corpora.upload(request.raw.iterator({ destroyOnReturn: false }));
  }

  @Post('imports')
  @HttpCode(202)
  startImport(
    @Body({ schema: importRequestSchema }) request: ImportRequest,
  ): Promise<Operation<ImportResult>> {
    return this.corpora.startImport(request);
  }

  @Get('imports/:id')
  importStatus(@Param('id', { schema: operationIdSchema }) id: string): Promise<Operation<ImportResult>> {
    return this.corpora.importStatus(id);
  }

  @Get('imports/:id/dropped')
  async dropped(
    @Param('id', { schema: operationIdSchema }) id: string,
    @Query({ schema: droppedRequestSchema }) request: DroppedRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StreamableFile> {
    return asFile(await this.exports.droppedBy(id, request), reply);
  }

  @Get('corpora')
  list(@Query({ schema: directionSelectorSchema }) selector: DirectionSelector): Promise<CorpusView[]> {
    return this.corpora.list(selector);
  }

  @Get('exports')
  async export(
    @Query({ schema: exportRequestSchema }) request: ExportRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StreamableFile> {
    return asFile(await this.exports.of(request), reply);
  }
}

function asFile({ rows, mediaType, content }: Export, reply: FastifyReply): StreamableFile {
  void reply.header(ROW_COUNT_HEADER, rows);
  return new StreamableFile(Readable.from(content, { objectMode: false }), { type: mediaType });
}
