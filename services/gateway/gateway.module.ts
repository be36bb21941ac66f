import { Module } from '@nestjs/common';
import { CorporaExports } from './corpora-exports.js';
import { CorporaController } from './corpora.controller.js';
import { CorporaService } from './corpora.service.js';
import { ErasuresModule } from './erasures.module.js';
import { KnowledgeModule } from './knowledge.module.js';
import { DomainsModule } from './domains.module.js';
import { OrdersModule } from './orders.module.js';
import { ReportsModule } from './reports.module.js';
import { StudiesModule } from './studies.module.js';
import { OverviewController } from './overview.controller.js';
import { OverviewService } from './overview.service.js';
import { TrainingsService } from './trainings.service.js';
import { VersionsController } from './versions.controller.js';
import { VersionsService } from './versions.service.js';

@Module({
  imports: [ErasuresModule, KnowledgeModule, DomainsModule, OrdersModule, ReportsModule, StudiesModule],
  controllers: [CorporaController, OverviewController, VersionsController],
  providers: [CorporaExports, CorporaService, OverviewService, TrainingsService, VersionsService],
})
export class GatewayModule {}
