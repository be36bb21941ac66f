import { Module } from '@nestjs/common';
import { EmbeddingController } from './embedding.controller.js';
import { EmbeddingService } from './embedding.service.js';

@Module({ controllers: [EmbeddingController], providers: [EmbeddingService] })
export class EmbeddingModule {}
