import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { eventSchemas } from '../../libs/contracts/events.js';
import { StudyService } from './study.service.js';

@Controller()
export class StudyController {
  constructor(private readonly studies: StudyService) {}

  @EventPattern('study.requested')
  onStudyRequested(payload: unknown): Promise<void> {
    return this.studies.queue(eventSchemas['study.requested'].parse(payload).studyId);
  }
}
