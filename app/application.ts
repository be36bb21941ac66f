import 'reflect-metadata';
import { Module, StandardSchemaValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { InputError } from '../libs/foundation/errors.js';
import { FaultFilter } from '../libs/platform/fault-filter.js';
import { JsonLog } from '../libs/platform/log.js';
import { Operations } from '../libs/platform/operations.js';
import { OutboxTransport } from '../libs/platform/outbox-transport.js';
import { PlatformModule, type Ports } from '../libs/platform/platform.module.js';
import { loadServices, type ServiceName } from './services.js';

/** For JSON. Uploads are streamed, and have no limit but the disk. */
const BODY_LIMIT_BYTES = 16 * 2 ** 20;

@Module({})
class RootModule {}

/** The named services in one Nest application, ready for requests but listening on no port. */
export async function createApplication(
  ports: Ports,
  names: readonly ServiceName[],
): Promise<NestFastifyApplication> {
  const services = await loadServices(names);
  const adapter = new FastifyAdapter({ bodyLimit: BODY_LIMIT_BYTES });
  // Leaves the body unread, for the route to stream.
  adapter
    .getInstance()
    .addContentTypeParser('application/octet-stream', (_request, _body, done) => done(null));
  const application = await NestFactory.create<NestFastifyApplication>(
    { module: RootModule, imports: [PlatformModule.over(ports), ...services] },
    adapter,
    { logger: new JsonLog(ports.settings.logLevel), abortOnError: false },
  );
  application.useGlobalFilters(new FaultFilter());
  application.useGlobalPipes(new StandardSchemaValidationPipe({ exceptionFactory: describeIssues }));
  const strategy = new OutboxTransport(ports.store, application.get(Operations));
  application.connectMicroservice({ strategy }, { inheritAppConfig: true });
  await application.init();
  await application.startAllMicroservices();
  await adapter.getInstance().ready();
  return application;
}

interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[] | undefined;
}

function describeIssues(issues: readonly Issue[]): InputError {
  const described = issues.slice(0, 5).map(({ path = [], message }) => {
    const field = path.map((part) => String(typeof part === 'object' ? part.key : part)).join('.');
    return `Invalid ${field || 'request'}: ${message}.`;
  });
  return new InputError(described.join(' '));
}
