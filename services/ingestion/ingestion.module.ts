import { Module } from '@nestjs/common';
import { ImportTarget } from './import-target.js';
import { IngestionController } from './ingestion.controller.js';
import { IngestionService } from './ingestion.service.js';

@Module({ controllers: [IngestionController], providers: [IngestionService, ImportTarget] })
export class IngestionModule {}
