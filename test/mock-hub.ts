import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { Random } from '../libs/foundation/random.js';

export const MODEL = 'acme/t5-tiny';
export const COMMIT = 'a1'.repeat(20);
const WEIGHTS = 'model.safetensors';

export function modelFiles(): Record<string, Buffer> {
  const random = new Random(1);
  return {
    'config.json': Buffer.from('{"model_type": "t5"}'),
    'tokenizer.json': Buffer.from('{"model": {}}'),
    [WEIGHTS]: Buffer.from(new Uint8Array(1_000_000).map(() => random.below(256))),
  };
}

/** Answers as the hub does: small files after a redirect on its own origin, weights from a store on another. */
export class MockHub {
  readonly files = modelFiles();
  readonly revisions = ['main', COMMIT];
  readonly requests: string[] = [];
  readonly weightRequests: IncomingHttpHeaders[] = [];
  /** Makes the model a gated one. */
  token: string | undefined;
  /** A file to serve with other bytes than its checksum says. */
  damaged: string | undefined;
  ranges = true;
  weightHeaders: Record<string, string> = {};
  /** What befalls the next requests for the weights, after so many bytes. */
  faults: { after: number; how: 'cut' | 'stall' }[] = [];
  readonly #hub = createServer((request, response) => this.#resolve(request, response));
  readonly #store = createServer((request, response) => this.#sendWeights(request, response));

  static async start(): Promise<MockHub> {
    const mock = new MockHub();
    await Promise.all(
      [mock.#hub, mock.#store].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')),
    );
    return mock;
  }

  get endpoint(): string {
    return originOf(this.#hub);
  }

  async close(): Promise<void> {
    for (const server of [this.#hub, this.#store]) {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    }
  }

  #resolve(request: IncomingMessage, response: ServerResponse): unknown {
    this.requests.push(request.url!);
    const [, id, revision = '', name = '', redirected] = /^\/(.*)\/resolve\/(.*)\/([^?]*)(\?.*)?$/.exec(
      request.url!,
    )!;
    const refuse = (status: number, code: string) =>
      response.writeHead(status, { 'x-error-code': code }).end();
    const content = this.files[name];
    if (id !== MODEL) return response.writeHead(401).end();
    if (this.token && request.headers.authorization !== `Bearer ${this.token}`)
      return refuse(401, 'GatedRepo');
    if (!this.revisions.includes(revision)) return refuse(404, 'RevisionNotFound');
    if (!content) return refuse(404, 'EntryNotFound');
    response.setHeader('x-repo-commit', COMMIT);
    if (name === WEIGHTS) {
      const etag = `"${createHash('sha256').update(content).digest('hex')}"`;
      const headers = {
        location: originOf(this.#store),
        'x-linked-etag': etag,
        'x-linked-size': content.length,
      };
      return response.writeHead(302, { ...headers, ...this.weightHeaders }).end();
    }
    if (!redirected) return response.writeHead(307, { location: `${request.url}?cached` }).end();
    const etag = `W/"${createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')}"`;
    return response.writeHead(200, { etag, 'content-length': content.length }).end(this.#served(name));
  }

  #sendWeights({ headers }: IncomingMessage, response: ServerResponse): void {
    this.weightRequests.push(headers);
    const offset = this.ranges && headers.range ? Number(/\d+/.exec(headers.range)![0]) : 0;
    const body = this.#served(WEIGHTS).subarray(offset);
    const fault = this.faults.shift();
    response.writeHead(offset > 0 ? 206 : 200, { 'content-length': body.length });
    if (!fault) response.end(body);
    // The pause lets the client read what was sent, which a broken connection may otherwise discard.
    else
      response.write(
        body.subarray(0, fault.after),
        () => fault.how === 'cut' && setTimeout(() => response.destroy(), 100),
      );
  }

  #served(name: string): Buffer {
    return name === this.damaged ? Buffer.from(this.files[name]!).reverse() : this.files[name]!;
  }
}

function originOf(server: Server): string {
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
