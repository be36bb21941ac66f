import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { eventSchemas } from '../../libs/contracts/events.js';
import { SelectionService } from './selection.service.js';

@Controller()
export class SelectionController {
  constructor(private readonly selection: SelectionService) {}

  @EventPattern('order.requested')
  onOrderRequested(payload: unknown): Promise<void> {
    return this.selection.queue(eventSchemas['order.requested'].parse(payload).orderId, 'requested');
  }

  @EventPattern('vectors.ready')
  onVectorsReady(payload: unknown): Promise<void> {
    return this.selection.queue(eventSchemas['vectors.ready'].parse(payload).operationId, 'measured');
  }
}
