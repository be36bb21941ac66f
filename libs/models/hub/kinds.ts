import { InputError } from '../../foundation/errors.js';

/** What a model is wanted for, and so what it must consist of. */
export interface ModelKind {
  files: readonly string[];
  /** By file. They see small files only, so that a model is refused before its weights are downloaded. */
  checks: Record<string, (id: string, settings: unknown) => void>;
  /** For messages: the option that names such a model, one that works, and what writes its folder. */
  option: string;
  example: string;
  writer: string;
}

export const CONFIG_FILE = 'config.json';
export const MODULES_FILE = 'modules.json';
export const POOLING_FILE = '1_Pooling/config.json';
export const SENTENCE_CONFIG_FILE = 'sentence_bert_config.json';
export const TOKENIZER_CONFIG_FILE = 'tokenizer_config.json';

/** The second is the name in older configurations. */
const T5_ARCHITECTURES = ['T5ForConditionalGeneration', 'T5WithLMHeadModel'];

export const BASE_MODEL: ModelKind = {
  files: [CONFIG_FILE, 'tokenizer.json', 'model.safetensors'],
  checks: { [CONFIG_FILE]: checkT5 },
  option: '--model',
  example: 'google-t5/t5-small',
  writer: 'save_pretrained writes them for a model and its tokenizer',
};

/** Its example is the default. */
export const SENTENCE_MODEL: ModelKind = {
  files: [...BASE_MODEL.files, MODULES_FILE, POOLING_FILE, SENTENCE_CONFIG_FILE, TOKENIZER_CONFIG_FILE],
  checks: { [CONFIG_FILE]: checkBert, [MODULES_FILE]: checkModules },
  option: '--encoder-model',
  example: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
  writer: 'sentence-transformers saves them',
};

type Config = { model_type?: unknown; architectures?: unknown } | null;

function checkT5(id: string, settings: unknown): void {
  const config = settings as Config;
  const type = config?.model_type;
  const architecture: unknown = Array.isArray(config?.architectures) ? config.architectures[0] : undefined;
  if (type === 't5' && (typeof architecture !== 'string' || T5_ARCHITECTURES.includes(architecture))) return;
  throw new InputError(
    `${id} is a model of type ${JSON.stringify((type === 't5' ? architecture : type) ?? 'unknown')}, and Attune runs ` +
      `encoder-decoder models of the T5 family. ${wayOut(BASE_MODEL)}`,
  );
}

function checkBert(id: string, settings: unknown): void {
  const type = (settings as Config)?.model_type;
  if (type === 'bert') return;
  throw new InputError(
    `${id} is a model of type ${JSON.stringify(type ?? 'unknown')}, and Attune runs sentence encoders of type ` +
      `"bert". ${wayOut(SENTENCE_MODEL)}`,
  );
}

function checkModules(id: string, settings: unknown): void {
  const modules = moduleNames(settings).join(', ');
  if (/^Transformer, Pooling(, Normalize)?$/.test(modules)) return;
  throw new InputError(
    `The ${MODULES_FILE} of ${id} lists ${modules || 'no modules'}, and Attune runs sentence encoders made of ` +
      `Transformer, Pooling and, optionally, Normalize. ${wayOut(SENTENCE_MODEL)}`,
  );
}

/** The classes that a `modules.json` lists, without their packages, which differ between releases. */
export function moduleNames(settings: unknown): string[] {
  const modules = Array.isArray(settings) ? (settings as ({ type?: unknown } | null)[]) : [];
  return modules.map((module) => String(module?.type).replace(/^sentence_transformers\.(\w+\.)*/, ''));
}

function wayOut({ option, example }: ModelKind): string {
  return `Give ${option} one of those, such as ${example}.`;
}
