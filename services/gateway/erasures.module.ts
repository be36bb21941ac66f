import { Module } from '@nestjs/common';
import { ErasureFiles } from './erasures-files.js';
import { Receipts } from './erasures-receipts.js';
import { ErasuresController } from './erasures.controller.js';
import { ErasuresService } from './erasures.service.js';
import { TrainingsService } from './trainings.service.js';

@Module({
  controllers: [ErasuresController],
  providers: [ErasureFiles, ErasuresService, Receipts, TrainingsService],
})
export class ErasuresModule {}
