import { Catch, HttpException, Logger, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { throwError, type Observable } from 'rxjs';
import { toFault, type Fault } from '../contracts/faults.js';

/** Gives every failed request one shape, and hands an event handler's error to its transport as it is. */
@Catch()
export class FaultFilter implements ExceptionFilter {
  readonly #logger = new Logger(FaultFilter.name);

  catch(exception: unknown, host: ArgumentsHost): Observable<never> | undefined {
    if (host.getType() === 'rpc') return throwError(() => exception);
    const { message, kind } = toFault(exception);
    const status = exception instanceof HttpException ? exception.getStatus() : kind === 'input' ? 400 : 500;
    if (status >= 500) this.#logger.error(exception);
    const error: Fault = { kind: status < 500 ? 'input' : 'failure', message };
    void host.switchToHttp().getResponse<FastifyReply>().status(status).send({ error });
    return undefined;
  }
}
