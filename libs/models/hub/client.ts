import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { errorMessage, InputError } from '../../foundation/errors.js';
import { attuneVersion } from '../../foundation/installation.js';
import { isCommit } from './cache.js';
import { isChecksum } from './checksum.js';
import { CONFIG_FILE, type ModelKind } from './kinds.js';

const DEFAULT_ENDPOINT = 'https://huggingface.co';
const DEFAULT_STALL_SECONDS = 30;
const MAX_STALL_SECONDS = 3600;
const MAX_REDIRECTS = 10;

export interface FileAddress {
  id: string;
  revision: string;
  name: string;
}

/** Its revision is a commit. */
export interface RemoteFile extends FileAddress {
  checksum: string;
  size: number;
}

/** The network or the hub failed, so the same request may work later. */
export class HubUnreachable extends Error {
  readonly reason: string;

  constructor(origin: string, reason: string, { option }: ModelKind) {
    super(
      `Cannot reach ${origin} (${reason}). Check the network and run the command again, ` +
        `set HF_ENDPOINT to a mirror, or give ${option} a folder.`,
    );
    this.reason = reason;
  }
}

type Response = Dispatcher.ResponseData;

/** Speaks the hub's `resolve` protocol, as set by HF_ENDPOINT, HF_TOKEN and the proxy variables. */
export class HubClient {
  /** How long a connection may stay silent. */
  readonly stallMilliseconds: number;
  readonly #endpoint = endpointSetting();
  readonly #token = process.env.HF_TOKEN?.trim();
  readonly #agent: Dispatcher;
  readonly #kind: ModelKind;
  readonly #signal: AbortSignal | undefined;

  constructor(kind: ModelKind, signal?: AbortSignal) {
    const seconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT);
    const stall = Math.ceil(
      1000 * (seconds > 0 ? Math.min(seconds, MAX_STALL_SECONDS) : DEFAULT_STALL_SECONDS),
    );
    this.stallMilliseconds = stall;
    this.#agent = new EnvHttpProxyAgent({ headersTimeout: stall, bodyTimeout: stall });
    this.#kind = kind;
    this.#signal = signal;
  }

  async describe(file: FileAddress): Promise<RemoteFile> {
    const responses = await this.#follow('HEAD', file, {});
    const last = responses.at(-1)!;
    const first = (name: string) => responses.map((response) => header(response, name)).find(Boolean);
    const commit = first('x-repo-commit') ?? '';
    const checksum = (first('x-linked-etag') ?? header(last, 'etag') ?? '').replace(/^W\/|"/g, '');
    const size = Number(first('x-linked-size') ?? header(last, 'content-length'));
    // The commit and the checksum become file names.
    if (!isCommit(commit) || !isChecksum(checksum) || !Number.isSafeInteger(size) || size < 0) {
      throw new Error(
        `${this.#endpoint.origin} does not answer as a model hub does: it gave no commit, checksum or size for ` +
          `${file.name}. Check HF_ENDPOINT and your proxy, or give ${this.#kind.option} a folder.`,
      );
    }
    if (isCommit(file.revision) && commit !== file.revision) {
      throw new InputError(
        `${this.#endpoint.origin} offers ${file.id} at ${commit}, not at ${file.revision}. ` +
          'Set HF_ENDPOINT to a hub that has that revision.',
      );
    }
    return { ...file, revision: commit, checksum, size };
  }

  /** The file from `offset` on, or from 0 where the server ignores ranges. */
  async *read(file: RemoteFile, offset: number): AsyncIterable<{ position: number; bytes: Buffer }> {
    const response = (await this.#follow('GET', file, offset > 0 ? { range: `bytes=${offset}-` } : {})).at(
      -1,
    )!;
    let position = response.statusCode === 206 ? offset : 0;
    try {
      for await (const bytes of response.body as AsyncIterable<Buffer>) {
        yield { position, bytes };
        position += bytes.length;
      }
    } catch (error) {
      throw this.#failure(error);
    }
    if (position < file.size) throw this.#failure('the answer ended early');
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  /** Every response on the way. Only the body of a GET's last one is left to read. */
  async #follow(
    method: 'HEAD' | 'GET',
    file: FileAddress,
    headers: Record<string, string>,
  ): Promise<Response[]> {
    const responses: Response[] = [];
    let url = new URL(`${file.id}/resolve/${encodeURIComponent(file.revision)}/${file.name}`, this.#endpoint);
    while (responses.length <= MAX_REDIRECTS) {
      const response = await this.#send(method, url, headers);
      responses.push(response);
      const { statusCode } = response;
      if (method === 'HEAD' || statusCode >= 300) await response.body.dump();
      // The hub's redirect to a large file describes it, and the store behind it may refuse a HEAD.
      const described = method === 'HEAD' && statusCode < 400 && header(response, 'x-linked-size');
      if (statusCode < 300 || described) return responses;
      const location = header(response, 'location');
      if (statusCode >= 400 || !location) throw this.#refusal(file, response);
      url = new URL(location, url);
    }
    throw this.#failure('too many redirects');
  }

  async #send(method: 'HEAD' | 'GET', url: URL, extraHeaders: Record<string, string>): Promise<Response> {
    const headers = {
      ...extraHeaders,
      'accept-encoding': 'identity',
      'user-agent': `attune/${attuneVersion}`,
      authorization:
        this.#token && url.origin === this.#endpoint.origin ? `Bearer ${this.#token}` : undefined,
    };
    try {
      return await request(url, { method, headers, dispatcher: this.#agent, signal: this.#signal });
    } catch (error) {
      throw this.#failure(error, url);
    }
  }

  #failure(cause: unknown, url = this.#endpoint): unknown {
    if (this.#signal?.aborted) return this.#signal.reason;
    // A host with several addresses fails with one error for each, and no message of its own.
    return new HubUnreachable(
      url.origin,
      errorMessage(cause instanceof AggregateError ? cause.errors[0] : cause),
      this.#kind,
    );
  }

  #refusal({ id, revision, name }: FileAddress, response: Response): unknown {
    const hub = this.#endpoint.origin;
    const status = response.statusCode;
    const code = header(response, 'x-error-code');
    if (![401, 403, 404].includes(status)) return this.#failure(`HTTP ${status}`);
    if (code === 'RevisionNotFound') {
      return new InputError(
        `${id} has no revision ${revision} at ${hub}. Give a branch, tag or commit that it has.`,
      );
    }
    if (code === 'GatedRepo' || status === 403) {
      return new InputError(
        `${hub} refuses access to ${id}. Check the spelling. If the model is gated, accept its terms there and set HF_TOKEN to a ` +
          `token that may read it. Or give ${this.#kind.option} a folder or another model.`,
      );
    }
    if (code === 'EntryNotFound' || (status === 404 && name !== CONFIG_FILE)) {
      return new InputError(
        `${id} has no ${name} at ${hub}, and Attune needs ${this.#kind.files.join(', ')}. ` +
          `Give ${this.#kind.option} another model, or a folder that has them.`,
      );
    }
    // The hub answers 401 for a model that does not exist, so as not to reveal private ones.
    const asked = revision === 'main' ? id : `${id}@${revision}`;
    return new InputError(
      `There is no model ${asked} at ${hub}, and no folder of that name here. Check the spelling; ` +
        (this.#token
          ? 'check too that HF_TOKEN is valid and may read it.'
          : 'for a private model, set HF_TOKEN.'),
    );
  }
}

function endpointSetting(): URL {
  const endpoint = `${(process.env.HF_ENDPOINT || DEFAULT_ENDPOINT).replace(/\/+$/, '')}/`;
  if (/^https?:/i.test(endpoint) && URL.canParse(endpoint)) return new URL(endpoint);
  throw new InputError(
    `HF_ENDPOINT is not a web address. Set it to one like ${DEFAULT_ENDPOINT}, or unset it.`,
  );
}

function header({ headers }: Response, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value[0] : value;
}
