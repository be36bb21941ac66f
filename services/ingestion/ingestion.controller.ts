import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { eventSchemas } from '../../libs/contracts/events.js';
import { IngestionService } from './ingestion.service.js';

@Controller()
export class IngestionController {
  constructor(private readonly ingestion: IngestionService) {}

  @EventPattern('corpus.uploaded')
  onCorpusUploaded(payload: unknown): Promise<void> {
    return this.ingestion.queue(eventSchemas['corpus.uploaded'].parse(payload).importId);
  }
}
