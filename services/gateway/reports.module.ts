import { Module } from '@nestjs/common';
import { DomainsService } from './domains.service.js';
import { ReportsController } from './reports.controller.js';
import { ReportsService } from './reports.service.js';

@Module({ controllers: [ReportsController], providers: [DomainsService, ReportsService] })
export class ReportsModule {}
