import { Body, Controller, Headers, HttpCode, Post, type StreamableFile } from '@nestjs/common';
import { PROGRESS_STREAM_TYPE } from '../../libs/contracts/http.js';
import {
  translateRequestSchema,
  type TranslateRequest,
  type TranslateResponse,
} from '../../libs/contracts/translations.js';
import { streamProgress } from '../../libs/platform/progress-stream.js';
import { TranslatorService } from './translator.service.js';

@Controller('v1')
export class TranslatorController {
  constructor(private readonly translator: TranslatorService) {}

  @Post('translate')
  @HttpCode(200)
  translate(
    @Body({ schema: translateRequestSchema }) request: TranslateRequest,
    @Headers('accept') accept?: string,
  ): Promise<TranslateResponse> | StreamableFile {
    if (accept !== PROGRESS_STREAM_TYPE) return this.translator.translate(request);
    return streamProgress((supervision) => this.translator.translate(request, supervision));
  }
}
