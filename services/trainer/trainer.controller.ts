import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { eventSchemas } from '../../libs/contracts/events.js';
import { TrainerService } from './trainer.service.js';

@Controller()
export class TrainerController {
  constructor(private readonly trainer: TrainerService) {}

  @EventPattern('training.requested')
  onTrainingRequested(payload: unknown): Promise<void> {
    return this.trainer.queue(eventSchemas['training.requested'].parse(payload).trainingId);
  }
}
