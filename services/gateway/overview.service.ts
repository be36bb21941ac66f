import { Inject, Injectable } from '@nestjs/common';
import type { CachedModelView } from '../../libs/contracts/models.js';
import type { TaskQuery, TaskView } from '../../libs/contracts/tasks.js';
import { actualState } from '../../libs/platform/holder.js';
import { MODEL_SOURCE, type ModelSource } from '../../libs/platform/tokens.js';
import { Store } from '../../libs/store/store.js';

@Injectable()
export class OverviewService {
  constructor(
    private readonly store: Store,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
  ) {}

  async tasks(query: TaskQuery): Promise<TaskView[]> {
    return (await this.store.tasks.list(query)).map((task) => ({
      id: task.id,
      kind: task.kind,
      shard: task.shard,
      domain: task.domain,
      state: actualState(task),
      attempts: task.attempt,
      progress: task.state === 'succeeded' ? null : task.progress,
      error: task.error,
      createdAt: task.createdAt,
    }));
  }

  async cachedModels(): Promise<CachedModelView[]> {
    const directions = await this.store.directions.list();
    return (await this.models.listCachedModels()).map(({ id, revision, bytes }) => {
      const users = directions.filter(({ model }) => model?.id === id && model.revision === revision);
      return { id, revision, bytes, domains: [...new Set(users.map(({ domain }) => domain))] };
    });
  }
}
