import { Controller, Get, Query } from '@nestjs/common';
import type { CachedModelView } from '../../libs/contracts/models.js';
import { taskQuerySchema, type TaskQuery, type TaskView } from '../../libs/contracts/tasks.js';
import { OverviewService } from './overview.service.js';

@Controller('v1')
export class OverviewController {
  constructor(private readonly overview: OverviewService) {}

  @Get('tasks')
  tasks(@Query({ schema: taskQuerySchema }) query: TaskQuery): Promise<TaskView[]> {
    return this.overview.tasks(query);
  }

  @Get('models')
  models(): Promise<CachedModelView[]> {
    return this.overview.cachedModels();
  }
}
