import { Module } from '@nestjs/common';
import { AlignmentCheck } from './alignment-check.js';
import { IngestionController } from './ingestion.controller.js';
import { IngestionService } from './ingestion.service.js';

@Module({ controllers: [IngestionController], providers: [IngestionService, AlignmentCheck] })
export class IngestionModule {}
