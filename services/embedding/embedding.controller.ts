import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { eventSchemas } from '../../libs/contracts/events.js';
import { EmbeddingService } from './embedding.service.js';

@Controller()
export class EmbeddingController {
  constructor(private readonly embedding: EmbeddingService) {}

  @EventPattern('vectors.requested')
  onVectorsRequested(payload: unknown): Promise<void> {
    return this.embedding.queue(eventSchemas['vectors.requested'].parse(payload).operationId);
  }
}
