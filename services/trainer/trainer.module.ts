import { Module } from '@nestjs/common';
import { ReplayText } from './replay-text.js';
import { RoundKeeper } from './round-keeper.js';
import { StudyModule } from './study.module.js';
import { TrainerController } from './trainer.controller.js';
import { TrainerService } from './trainer.service.js';

@Module({
  imports: [StudyModule],
  controllers: [TrainerController],
  providers: [TrainerService, ReplayText, RoundKeeper],
})
export class TrainerModule {}
