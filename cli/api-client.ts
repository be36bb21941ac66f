import { addAbortSignal, type Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InjectOptions, LightMyRequestResponse } from 'fastify';
import type { Upload } from '../libs/contracts/corpora.js';
import type { DocumentRequest, DocumentResponse } from '../libs/contracts/documents.js';
import { fromFault, type Fault } from '../libs/contracts/faults.js';
import { PROGRESS_STREAM_TYPE, type ProgressLine } from '../libs/contracts/http.js';
import type { Operation } from '../libs/contracts/tasks.js';
import type { Supervision } from '../libs/foundation/progress.js';

const POLL_MS = 100;
const FILE_HEADERS = { 'content-type': 'application/octet-stream' };

type Query = Record<string, string | number | boolean | undefined>;

/** The REST API as the commands use it. A refusal becomes the error that the server raised. */
export class ApiClient {
  constructor(
    private readonly send: (request: InjectOptions) => Promise<LightMyRequestResponse>,
    private readonly supervision: Supervision = {},
  ) {}

  async get<Result>(path: string, query: Query = {}): Promise<Result> {
    return (await json((await this.download(path, query)).body)) as Result;
  }

  async post<Result>(path: string, payload: object): Promise<Result> {
    return (await json((await this.#request({ method: 'POST', url: path, payload })).body)) as Result;
  }

  /** A client that goes on after Ctrl-C, to undo what the interrupted command began. */
  uninterrupted(): ApiClient {
    return new ApiClient(this.send);
  }

  async upload(content: Readable): Promise<Upload> {
    const { body } = await this.#request({
      method: 'POST',
      url: '/v1/uploads',
      headers: FILE_HEADERS,
      payload: content,
    });
    return (await json(body)) as Upload;
  }

  download(path: string, query: Query) {
    return this.#request({ method: 'GET', url: withQuery(path, query) });
  }

  /** Starts an operation, such as an import or a training, and reports its progress until it ends. */
  async operate<Result>(path: string, payload: object): Promise<Result> {
    return this.resultOf(path, await this.post<Operation<Result>>(path, payload));
  }

  /** Reports the progress of an operation that `path` has started, until it ends. */
  async resultOf<Result>(path: string, started: Operation<Result>): Promise<Result> {
    let operation = started;
    while (operation.state === 'running') {
      if (operation.progress) this.supervision.onProgress?.(operation.progress);
      await sleep(POLL_MS, undefined, { signal: this.supervision.signal });
      operation = await this.get<Operation<Result>>(`${path}/${operation.id}`);
    }
    if (operation.state === 'failed') throw fromFault(operation.error);
    return operation.result;
  }

  /** For a route that can report its progress while it works. */
  postWithProgress<Result>(
    path: string,
    payload: object,
    onProgress: Supervision['onProgress'],
  ): Promise<Result> {
    return this.#follow({ url: path, payload }, onProgress);
  }

  translateDocument(request: DocumentRequest, content: Readable): Promise<DocumentResponse> {
    const url = withQuery('/v1/documents', request);
    return this.#follow({ url, headers: FILE_HEADERS, payload: content }, this.supervision.onProgress);
  }

  async #follow<Result>(request: InjectOptions, onProgress: Supervision['onProgress']): Promise<Result> {
    const headers = { ...request.headers, accept: PROGRESS_STREAM_TYPE };
    const { body } = await this.#request({ ...request, method: 'POST', headers });
    let unfinished = '';
    for await (const chunk of body.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = chunk.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      for (const line of lines.map((text) => JSON.parse(text) as ProgressLine<Result>)) {
        if ('result' in line) return line.result;
        if ('error' in line) throw fromFault(line.error);
        onProgress?.(line.progress);
      }
    }
    throw new Error('The answer was cut off before its result.');
  }

  async #request(
    request: InjectOptions,
  ): Promise<{ body: Readable; headers: LightMyRequestResponse['headers'] }> {
    const { signal } = this.supervision;
    signal?.throwIfAborted();
    const response = await unlessAborted(this.send({ ...request, payloadAsStream: true }), signal);
    const body = response.stream();
    if (signal) addAbortSignal(signal, body);
    if (response.statusCode < 400) return { body, headers: response.headers };
    throw fromFault(((await json(body)) as { error: Fault }).error);
  }
}

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return `${path}?${new URLSearchParams(given).toString()}`;
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal!.reason as Error);
    signal?.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
