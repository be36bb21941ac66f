import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import { studyRequestSchema, type StudyRequest, type StudyResult } from '../../libs/contracts/studies.js';
import { operationIdSchema, type Operation } from '../../libs/contracts/tasks.js';
import { StudiesService } from './studies.service.js';

@Controller('v1/studies')
export class StudiesController {
  constructor(private readonly studies: StudiesService) {}

  @Post()
  @HttpCode(202)
  start(@Body({ schema: studyRequestSchema }) request: StudyRequest): Promise<Operation<StudyResult>> {
    return this.studies.start(request);
  }

  @Get(':id')
  status(@Param('id', { schema: operationIdSchema }) id: string): Promise<Operation<StudyResult>> {
    return this.studies.status(id);
  }
}
