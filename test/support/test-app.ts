import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startEmbedded, type Embedded } from '../../app/embedded.js';
import { ApiClient } from '../../cli/api-client.js';
import type { ImportBody, ImportFile, ImportResult } from '../../libs/contracts/corpora.js';
import type { OrderBody, OrderResult, OrderView } from '../../libs/contracts/orders.js';
import type { ExportRole, Role } from '../../libs/contracts/roles.js';
import type { TaskView } from '../../libs/contracts/tasks.js';
import type { TranslateResponse } from '../../libs/contracts/translations.js';
import type { TrainingResult, VersionView } from '../../libs/contracts/versions.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import { Settings } from '../../libs/platform/settings.js';
import type { ModelSource } from '../../libs/platform/tokens.js';
import { FakeCompute } from './fake-compute.js';
import { scratchFolder } from './scratch.js';

/** With shipped general text, with shipped source text only, and with neither. */
const DIRECTIONS = ['en_to_de', 'en_to_fr', 'en_to_ro', 'fi_to_sv'];
const MODELS = ['google-t5/t5-small', 'acme/other'];

type Files = Partial<Record<Role, Pair[] | string>>;

export type TestFile = Omit<ImportFile, 'upload'> & { content: string | Uint8Array };

/** Every service over a real home, called through the REST API. Only the model and its arithmetic are made up. */
export class TestApp {
  readonly api: ApiClient;
  readonly #stopping = new AbortController();

  private constructor(
    readonly home: string,
    readonly compute: FakeCompute,
    readonly embedded: Embedded,
  ) {
    this.api = new ApiClient((request) => embedded.inject(request), { signal: this.#stopping.signal });
  }

  static async start(home = scratchFolder(), environment: NodeJS.ProcessEnv = {}): Promise<TestApp> {
    const compute = new FakeCompute();
    const embedded = await startEmbedded({
      settings: new Settings(home, environment),
      services: ['gateway', 'ingestion', 'embedding', 'selection', 'trainer', 'evaluator', 'translator'],
      compute,
      models: madeUpModels(scratchFolder()),
    });
    const app = new TestApp(home, compute, embedded);
    onTestFinished(() => app.stop());
    return app;
  }

  /** As at Ctrl-C. */
  stop(): Promise<void> {
    this.#stopping.abort();
    return this.embedded.close();
  }

  /** One TSV file for each role. */
  import(contents: Files, request: Partial<ImportBody> = {}): Promise<ImportResult> {
    const files = Object.entries(contents).map(([role, content]) => ({
      name: `${role}.tsv`,
      role: role as Role,
      content:
        typeof content === 'string'
          ? content
          : content.map((pair) => `${pair.source}\t${pair.target}\n`).join(''),
    }));
    return this.importFiles(files, request);
  }

  async importFiles(given: TestFile[], request: Partial<ImportBody> = {}): Promise<ImportResult> {
    const files = [];
    for (const { content, ...file } of given) {
      files.push({
        ...file,
        upload: await this.api.upload(Readable.from([Buffer.from(content)], { objectMode: false })),
      });
    }
    return this.api.operate('/v1/imports', { domain: 'pumps', from: 'en', to: 'de', files, ...request });
  }

  train(request: object = {}): Promise<TrainingResult> {
    return this.api.operate('/v1/trainings', { domain: 'pumps', ...request });
  }

  select(request: Partial<OrderBody>): Promise<OrderResult> {
    return this.api.operate('/v1/orders', { domain: 'pumps', ...request });
  }

  orders(): Promise<OrderView[]> {
    return this.api.get('/v1/orders');
  }

  /** In the format that the ending of `name` gives. */
  async orderFile(id: string, name: string, query: object = {}): Promise<Buffer> {
    return buffer((await this.api.download(`/v1/orders/${id}/file`, { name, ...query })).body);
  }

  async export(role: ExportRole, domain = 'pumps'): Promise<Pair[]> {
    const { body } = await this.api.download('/v1/exports', { domain, role });
    const rows = (await text(body)).split('\n').slice(0, -1);
    return rows
      .map((row) => row.split('\t'))
      .map(([source, target]) => ({ source: source!, target: target! }));
  }

  /** In the format that the ending of `name` gives. */
  async exportFile(role: ExportRole, name: string, selector: object = {}): Promise<Buffer> {
    return buffer(
      (await this.api.download('/v1/exports', { domain: 'pumps', role, name, ...selector })).body,
    );
  }

  /** With every field that is stored. */
  async exportRows(role: ExportRole, selector: object = {}): Promise<Record<string, unknown>[]> {
    const lines = String(await this.exportFile(role, 'rows.jsonl', selector)).split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  translate(request: object): Promise<TranslateResponse> {
    return this.api.post('/v1/translate', { text: ['pump a b c d e f g'], ...request });
  }

  versions(): Promise<VersionView[]> {
    return this.api.get('/v1/versions');
  }

  tasks(): Promise<TaskView[]> {
    return this.api.get('/v1/tasks');
  }
}

function madeUpModels(directory: string): ModelSource {
  const tasks = Object.fromEntries(
    DIRECTIONS.map((direction) => [`translation_${direction}`, { prefix: '' }]),
  );
  writeFileSync(join(directory, 'config.json'), JSON.stringify({ task_specific_params: tasks }));
  const files = (id: string) => ({ id, revision: `${MODELS.indexOf(id)}`.repeat(40), directory });
  return {
    resolveModel: async (id) => {
      if (!MODELS.includes(id)) throw new InputError(`The hub has no model ${id}.`);
      return files(id);
    },
    reopenModel: async ({ id }) => files(id),
    listCachedModels: async () => MODELS.map((id) => ({ ...files(id), bytes: 1 })),
  };
}
