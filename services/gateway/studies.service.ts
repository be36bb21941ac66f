import { Injectable } from '@nestjs/common';
import type { StudyRequest, StudyResult } from '../../libs/contracts/studies.js';
import type { Operation } from '../../libs/contracts/tasks.js';
import { actualState } from '../../libs/platform/holder.js';
import { Operations } from '../../libs/platform/operations.js';
import { Store } from '../../libs/store/store.js';
import { planStudy } from '../../libs/study/plan.js';

@Injectable()
export class StudiesService {
  constructor(
    private readonly store: Store,
    private readonly operations: Operations,
  ) {}

  async start(request: StudyRequest): Promise<Operation<StudyResult>> {
    // Refuses a bad grid now, not in the task.
    planStudy(request);
    const studyId = await this.store.transaction(async ({ studies, tasks, outbox }) => {
      // Their files went with their process. A new study with the same files finds the runs that they finished.
      for (const task of await tasks.unfinished('study')) {
        if (actualState(task) === 'interrupted') await tasks.cancel(task);
      }
      const id = await studies.create(request);
      await outbox.add(id, 'study.requested', { studyId: id });
      return id;
    });
    this.operations.follow(studyId);
    return this.status(studyId);
  }

  async status(id: string): Promise<Operation<StudyResult>> {
    return this.operations.status(id, (await this.store.studies.get(id)).result);
  }
}
