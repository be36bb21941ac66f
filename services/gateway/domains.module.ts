import { Module } from '@nestjs/common';
import { DomainsController } from './domains.controller.js';
import { DomainsService } from './domains.service.js';
import { TrainingsService } from './trainings.service.js';

@Module({ controllers: [DomainsController], providers: [DomainsService, TrainingsService] })
export class DomainsModule {}
