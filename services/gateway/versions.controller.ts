import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { directionSelectorSchema, type DirectionSelector } from '../../libs/contracts/directions.js';
import { operationIdSchema, type Operation } from '../../libs/contracts/tasks.js';
import {
  promotionRequestSchema,
  trainingRequestSchema,
  type LiveChange,
  type PromotionRequest,
  type TrainingRequest,
  type TrainingResult,
  type VersionView,
} from '../../libs/contracts/versions.js';
import { TrainingsService } from './trainings.service.js';
import { VersionsService } from './versions.service.js';

@Controller('v1')
export class VersionsController {
  constructor(
    private readonly trainings: TrainingsService,
    private readonly versions: VersionsService,
  ) {}

  @Post('trainings')
  @HttpCode(202)
  startTraining(
    @Body({ schema: trainingRequestSchema }) request: TrainingRequest,
  ): Promise<Operation<TrainingResult>> {
    return this.trainings.start(request);
  }

  @Get('trainings/:id')
  trainingStatus(@Param('id', { schema: operationIdSchema }) id: string): Promise<Operation<TrainingResult>> {
    return this.trainings.status(id);
  }

  @Get('versions')
  list(
    @Query({ schema: directionSelectorSchema.partial() }) filter: Partial<DirectionSelector>,
  ): Promise<VersionView[]> {
    return this.versions.list(filter);
  }

  @Post('promotions')
  @HttpCode(200)
  promote(@Body({ schema: promotionRequestSchema }) request: PromotionRequest): Promise<LiveChange> {
    return this.versions.promote(request);
  }

  @Post('rollbacks')
  @HttpCode(200)
  rollBack(@Body({ schema: directionSelectorSchema }) selector: DirectionSelector): Promise<LiveChange> {
    return this.versions.rollBack(selector);
  }
}
