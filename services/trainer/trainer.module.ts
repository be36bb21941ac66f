import { Module } from '@nestjs/common';
import { ReplayText } from './replay-text.js';
import { StudyModule } from './study.module.js';
import { TrainerController } from './trainer.controller.js';
import { TrainerService } from './trainer.service.js';

@Module({ imports: [StudyModule], controllers: [TrainerController], providers: [TrainerService, ReplayText] })
export class TrainerModule {}
