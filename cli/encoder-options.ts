import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import type { EncoderFile, EncoderRequest } from '../libs/contracts/embedding.js';
import { ENCODERS, type EncoderKind } from '../libs/embedding/names.js';
import { InputError } from '../libs/foundation/errors.js';
import type { ApiClient } from './api-client.js';
import { checkReadable } from './files.js';

export interface EncoderOptions {
  encoder?: EncoderKind;
  vectors?: string;
  counts?: string;
  encoderModel?: string;
}

export function addEncoderOptions(command: Command): Command {
  const help = "for strategies that compare sentences (default: model, the base model's own embeddings)";
  return command
    .addOption(command.createOption('--encoder <kind>', help).choices(ENCODERS))
    .option('--vectors <file>', 'for words: word2vec text or binary, GloVe or fastText .vec, gzipped or not')
    .option(
      '--counts <file>',
      'for words: a word and its count on each line (default: from the general text)',
    )
    .option('--encoder-model <id|folder>', 'for bert: a sentence encoder (default: a multilingual MiniLM)');
}

/** Uploads the files that the options name. An option of one encoder is enough to choose it. */
export async function encoderRequestOf(options: EncoderOptions, api: ApiClient): Promise<EncoderRequest> {
  const { vectors, counts, encoderModel } = options;
  const hasFiles = (vectors ?? counts) !== undefined;
  const kind = options.encoder ?? (hasFiles ? 'words' : encoderModel === undefined ? 'model' : 'bert');
  if (kind !== 'words' && hasFiles) {
    throw new InputError(`--vectors and --counts are for --encoder words, not ${kind}. Leave one out.`);
  }
  if (kind !== 'bert' && encoderModel !== undefined) {
    throw new InputError(`--encoder-model is for --encoder bert, not ${kind}. Leave one out.`);
  }
  if (kind === 'model') return { kind };
  if (kind === 'bert') return { kind, model: encoderModel };
  if (vectors === undefined) {
    throw new InputError('The words encoder needs a file of word vectors. Name it with --vectors.');
  }

  const { checkFileSize } = await import('../libs/formats/input-file.js');
  for (const path of counts === undefined ? [vectors] : [vectors, counts]) {
    checkFileSize(path, (await checkReadable(path)).size);
  }
  const send = async (name: string): Promise<EncoderFile> => ({
    name,
    upload: await api.upload(createReadStream(name)),
  });
  return {
    kind,
    vectors: await send(vectors),
    counts: counts === undefined ? undefined : await send(counts),
  };
}
