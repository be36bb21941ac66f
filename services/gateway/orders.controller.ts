import { Body, Controller, Get, HttpCode, Param, Post, Query, Res, StreamableFile } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import { ROW_COUNT_HEADER } from '../../libs/contracts/http.js';
import {
  orderFileRequestSchema,
  orderIdSchema,
  orderQuerySchema,
  orderRequestSchema,
  type OrderCancellation,
  type OrderFileRequest,
  type OrderRequest,
  type OrderView,
} from '../../libs/contracts/orders.js';
import type { Operation } from '../../libs/contracts/tasks.js';
import { OrdersFiles } from './orders-files.js';
import { OrdersService } from './orders.service.js';

@Controller('v1/orders')
export class OrdersController {
  constructor(
    private readonly orders: OrdersService,
    private readonly files: OrdersFiles,
  ) {}

  @Post()
  @HttpCode(202)
  start(@Body({ schema: orderRequestSchema }) request: OrderRequest): Promise<Operation<OrderView>> {
    return this.orders.start(request);
  }

  @Get()
  list(@Query({ schema: orderQuerySchema }) selector: Partial<DirectionSelector>): Promise<OrderView[]> {
    return this.orders.list(selector);
  }

  @Get(':id')
  status(@Param('id', { schema: orderIdSchema }) id: string): Promise<Operation<OrderView>> {
    return this.orders.status(id);
  }

  @Get(':id/file')
  async file(
    @Param('id', { schema: orderIdSchema }) id: string,
    @Query({ schema: orderFileRequestSchema }) request: OrderFileRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StreamableFile> {
    const { rows, mediaType, content } = await this.files.of(id, request);
    void reply.header(ROW_COUNT_HEADER, rows);
    return new StreamableFile(content, { type: mediaType });
  }

  @Post(':id/cancellation')
  @HttpCode(200)
  cancel(@Param('id', { schema: orderIdSchema }) id: string): Promise<OrderCancellation> {
    return this.orders.cancel(id);
  }
}
