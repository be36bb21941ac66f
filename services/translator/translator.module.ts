import { Module } from '@nestjs/common';
import { DocumentsController } from './documents.controller.js';
import { DocumentsService } from './documents.service.js';
import { TranslatorController } from './translator.controller.js';
import { TranslatorService } from './translator.service.js';

@Module({
  controllers: [TranslatorController, DocumentsController],
  providers: [TranslatorService, DocumentsService],
})
export class TranslatorModule {}
