import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Logger } from '@nestjs/common';
import { z } from 'zod';
import { decodeShard, encodeShard } from '../memory/shard-file.js';
import type { Shard } from '../memory/shard.js';
import { PIPELINE_REVISION } from '../text/revision.js';
import type { Blobs } from './blobs.js';

const CATALOGUE = 'catalogue.json';

const catalogueSchema = z.object({
  revision: z.int(),
  last: z.int(),
  parts: z.array(z.object({ after: z.int(), last: z.int(), digest: z.string().regex(/^[\da-f]+$/) })),
});

/** At this `revision` of the direction, the memory up to the position `last` was these parts, one for each shard. */
export type Catalogue = z.infer<typeof catalogueSchema>;

/**
 * The stored index of one direction's memory. It only saves time, so what cannot be read counts as absent, and
 * what cannot be written is left out.
 */
export class MemoryFiles {
  readonly #logger = new Logger(MemoryFiles.name);
  readonly #prefix: string;

  constructor(
    private readonly blobs: Blobs,
    directionId: string,
  ) {
    this.#prefix = `memory/${directionId}`;
  }

  readCatalogue(): Promise<Catalogue | undefined> {
    return this.#read(CATALOGUE, (bytes) => catalogueSchema.parse(JSON.parse(bytes.toString())));
  }

  writeCatalogue(catalogue: Catalogue): Promise<void> {
    return this.#write(CATALOGUE, Buffer.from(JSON.stringify(catalogue)));
  }

  readShard(digest: string): Promise<Shard | undefined> {
    return this.#read(shardName(digest), decodeShard);
  }

  writeShard(digest: string, shard: Shard): Promise<void> {
    return this.#write(shardName(digest), encodeShard(shard));
  }

  async removeUnlisted({ parts }: Catalogue): Promise<void> {
    const kept = new Set([CATALOGUE, ...parts.map(({ digest }) => shardName(digest))]);
    try {
      for (const name of await this.blobs.list(this.#prefix)) {
        if (!kept.has(name)) await this.blobs.remove(`${this.#prefix}/${name}`);
      }
    } catch (error) {
      this.#logger.warn(error);
    }
  }

  #read<Value>(name: string, decode: (bytes: Buffer) => Value): Promise<Value | undefined> {
    return readFile(this.blobs.localPath(`${this.#prefix}/${name}`))
      .then(decode)
      .catch(() => undefined);
  }

  #write(name: string, bytes: Uint8Array): Promise<void> {
    return this.blobs
      .write(`${this.#prefix}/${name}`, Readable.from([bytes]))
      .catch((error: unknown) => this.#logger.warn(error));
  }
}

/** Another text pipeline may cut a text into other words. */
function shardName(digest: string): string {
  return `${digest}-${PIPELINE_REVISION}.shard`;
}
