import { Module } from '@nestjs/common';
import { ReplayText } from './replay-text.js';
import { TrainerController } from './trainer.controller.js';
import { TrainerService } from './trainer.service.js';

@Module({ controllers: [TrainerController], providers: [TrainerService, ReplayText] })
export class TrainerModule {}
