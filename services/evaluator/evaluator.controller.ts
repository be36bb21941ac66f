import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { eventSchemas } from '../../libs/contracts/events.js';
import { EvaluatorService } from './evaluator.service.js';

@Controller()
export class EvaluatorController {
  constructor(private readonly evaluator: EvaluatorService) {}

  @EventPattern('version.trained')
  onVersionTrained(payload: unknown): Promise<void> {
    return this.evaluator.queue(eventSchemas['version.trained'].parse(payload).trainingId);
  }

  @EventPattern('evaluation.requested')
  onEvaluationRequested(payload: unknown): Promise<void> {
    return this.evaluator.queue(eventSchemas['evaluation.requested'].parse(payload).trainingId);
  }
}
