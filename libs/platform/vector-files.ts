import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import type { EncoderRequest } from '../contracts/embedding.js';
import type { Shard } from '../embedding/shards.js';
import type { WordTable } from '../embedding/word-table.js';
import { errorCode, InputError } from '../foundation/errors.js';
import type { ModelFiles } from '../models/model-files.js';
import type { Blobs } from './blobs.js';

export interface MeasurementPlan {
  encoder: EncoderRequest;
  /** What SIF is fitted on. */
  corpus: string[];
  /** The one whose uncertainty is scored: that which was live when it was asked for. */
  version: number;
  /** Shard 1 comes first: task 0 prepares the encoder. */
  shards: Shard[];
}

interface Contents {
  plan: MeasurementPlan;
  'word-table': WordTable;
  'sentence-model': Pick<ModelFiles, 'id' | 'revision'>;
  [texts: `texts-${number}`]: string[];
  [result: `result-${number}`]: Float32Array;
}

/** The blobs of one measurement. */
export class VectorFiles {
  constructor(
    private readonly blobs: Blobs,
    private readonly prefix: string,
  ) {}

  static of(blobs: Blobs, directionId: string, operationId: string): VectorFiles {
    return new VectorFiles(blobs, `vectors/${directionId}/${operationId}`);
  }

  /** Of the direction's operations that have blobs. */
  static operationIds(blobs: Blobs, directionId: string): Promise<string[]> {
    return blobs.list(`vectors/${directionId}`);
  }

  /** `vectors` and `counts` are the user's files. */
  key(name: keyof Contents | 'vectors' | 'counts'): string {
    return `${this.prefix}/${name}`;
  }

  write<Name extends keyof Contents>(name: Name, content: Contents[Name]): Promise<void> {
    return this.blobs.write(this.key(name), Readable.from([serialize(content)]));
  }

  async read<Name extends keyof Contents>(name: Name): Promise<Contents[Name]> {
    try {
      return deserialize(await buffer(this.blobs.read(this.key(name)))) as Contents[Name];
    } catch (error) {
      throw errorCode(error) === 'ENOENT' ? measurementGone() : error;
    }
  }

  remove(): Promise<void> {
    return this.blobs.remove(this.prefix);
  }
}

export function measurementGone(): InputError {
  return new InputError(
    'The segments that were being measured are gone: an erasure or a cancellation has removed them. ' +
      'Run the command again.',
  );
}
