import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import {
  erasureRequestSchema,
  receiptQuerySchema,
  type ErasureRequest,
  type Receipt,
  type ReceiptQuery,
} from '../../libs/contracts/erasures.js';
import { operationIdSchema, type Operation } from '../../libs/contracts/tasks.js';
import { Receipts } from './erasures-receipts.js';
import { ErasuresService } from './erasures.service.js';

@Controller('v1/erasures')
export class ErasuresController {
  constructor(
    private readonly erasures: ErasuresService,
    private readonly receipts: Receipts,
  ) {}

  @Post()
  @HttpCode(202)
  start(@Body({ schema: erasureRequestSchema }) request: ErasureRequest): Promise<Operation<Receipt>> {
    return this.erasures.start(request);
  }

  @Get()
  list(@Query({ schema: receiptQuerySchema }) { domain }: ReceiptQuery): Promise<Receipt[]> {
    return this.receipts.list(domain);
  }

  @Get(':id')
  status(@Param('id', { schema: operationIdSchema }) id: string): Promise<Operation<Receipt>> {
    return this.receipts.status(id);
  }
}
