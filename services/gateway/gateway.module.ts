import { Module } from '@nestjs/common';
import { CorporaExports } from './corpora-exports.js';
import { CorporaController } from './corpora.controller.js';
import { CorporaService } from './corpora.service.js';
import { ErasuresModule } from './erasures.module.js';
import { KnowledgeModule } from './knowledge.module.js';
import { OverviewController } from './overview.controller.js';
import { OverviewService } from './overview.service.js';
import { TrainingsService } from './trainings.service.js';
import { VersionsController } from './versions.controller.js';
import { VersionsService } from './versions.service.js';

@Module({
  imports: [ErasuresModule, KnowledgeModule],
  controllers: [CorporaController, OverviewController, VersionsController],
  providers: [CorporaExports, CorporaService, OverviewService, TrainingsService, VersionsService],
})
export class GatewayModule {}
