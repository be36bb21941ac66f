import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import {
  directionSelectorSchema,
  domainNameSchema,
  type DirectionSelector,
} from '../../libs/contracts/directions.js';
import { settingsChangeSchema, type DomainView, type SettingsChange } from '../../libs/contracts/domains.js';
import { operationIdSchema, type Operation } from '../../libs/contracts/tasks.js';
import type { TrainingResult } from '../../libs/contracts/versions.js';
import { DomainsService } from './domains.service.js';
import { TrainingsService } from './trainings.service.js';

@Controller('v1')
export class DomainsController {
  constructor(
    private readonly domains: DomainsService,
    private readonly trainings: TrainingsService,
  ) {}

  @Get('domains')
  list(): Promise<DomainView[]> {
    return this.domains.list();
  }

  @Get('domains/:name')
  get(@Param('name', { schema: domainNameSchema }) name: string): Promise<DomainView> {
    return this.domains.get(name);
  }

  @Post('domains/:name/settings')
  @HttpCode(200)
  change(
    @Param('name', { schema: domainNameSchema }) name: string,
    @Body({ schema: settingsChangeSchema }) change: SettingsChange,
  ): Promise<DomainView> {
    return this.domains.change(name, change);
  }

  @Post('rounds')
  @HttpCode(202)
  joinRound(
    @Body({ schema: directionSelectorSchema }) selector: DirectionSelector,
  ): Promise<Operation<TrainingResult | null>> {
    return this.trainings.joinRound(selector);
  }

  @Get('rounds/:id')
  roundStatus(@Param('id', { schema: operationIdSchema }) id: string): Promise<Operation<TrainingResult>> {
    return this.trainings.status(id);
  }
}
