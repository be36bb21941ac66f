import { Module } from '@nestjs/common';
import { OrdersFiles } from './orders-files.js';
import { OrdersController } from './orders.controller.js';
import { OrdersService } from './orders.service.js';

@Module({ controllers: [OrdersController], providers: [OrdersService, OrdersFiles] })
export class OrdersModule {}
