import type { Decoder, Extension, Lane, Logits } from '../../decoding/decoder.js';
import { gridFeeds, MASKED, paddedLength } from '../../tensor/grid.js';
import type { Feeds, HostTensor } from '../../tensor/operations.js';
import type { Adapter } from '../adapter.js';
import { meanAttention } from '../alignment.js';
import type { Network } from '../network.js';
import { sourceFeeds, sourceMask } from '../whole-sentences.js';
import { Ancestry } from './ancestry.js';
import { AttentionCache } from './attention-cache.js';
import type { OutputLayer } from './output-layer.js';
import { cacheNames, type DecodingPrograms } from './programs.js';

interface Sentence {
  sourceLength: number;
  unlisted: Int32Array;
  ancestry: Ancestry;
  /** What each live beam feeds the next step. */
  tokens: number[];
  /** Where its beams start among the last step's rows. */
  firstRow: number;
  /** Its lane in the last step; others may have left since. */
  lastLane: number;
  /** The last step's beams that go on, and the cell for each one's row. */
  toStore: Map<number, number>;
}

/** Shrinking a cache copies it, so wait until that saves this many cells. */
const SHRINK_CELLS = 16;

/** A Transformer decoder that advances a changing set of sentences, one token a step. */
export class CachedDecoder implements Decoder {
  readonly endToken: number;
  readonly #adapterFeeds: Feeds;
  /** Kept from step to step, since most entries stay the same. */
  readonly #stepFeeds: Feeds;
  readonly #past: AttentionCache;
  readonly #source: AttentionCache;
  /** In the order of the caches' lanes. */
  readonly #sentences: Sentence[] = [];
  #lastRows: Float32Array = new Float32Array(0);
  #hidden: Float32Array = new Float32Array(0);
  #attention: HostTensor = { data: new Float32Array(0), shape: [] };
  #logits: (row: number, unlisted: Int32Array) => Logits[] = () => [];

  constructor(
    private readonly network: Network,
    private readonly programs: DecodingPrograms,
    private readonly output: OutputLayer,
    adapter: Adapter,
  ) {
    this.endToken = network.endToken;
    this.#adapterFeeds = Object.fromEntries(adapter.tensors);
    this.#stepFeeds = { ...this.#adapterFeeds };
    this.#past = new AttentionCache(cacheNames('past', network), network);
    this.#source = new AttentionCache(cacheNames('source', network), network);
  }

  async join(
    sources: readonly (readonly number[])[],
    offered: readonly (readonly number[])[] = [],
  ): Promise<Lane[]> {
    const { cacheRows } = await this.programs.encode.run({
      ...this.#adapterFeeds,
      ...sourceFeeds(this.network, sources),
    });
    const joined = sources.map((source, index): Sentence => ({
      sourceLength: source.length,
      unlisted: this.output.unlisted([...source, ...(offered[index] ?? [])]),
      ancestry: new Ancestry(),
      tokens: [this.network.startToken],
      firstRow: 0,
      lastLane: 0,
      toStore: new Map(),
    }));
    const firstLane = this.#sentences.length;
    this.#sentences.push(...joined);
    this.#fitCaches();
    let row = 0;
    for (const [index, { length }] of sources.entries()) {
      for (let cell = 0; cell < length; cell++)
        this.#source.write(firstLane + index, cell, cacheRows!.data, row++);
    }
    return joined.map((sentence) => ({
      logits: (beam) => this.#logits(sentence.firstRow + beam, sentence.unlisted),
      logit: (beam, token) => this.output.logit(this.#hidden, sentence.firstRow + beam, token),
      attention: (beam) =>
        meanAttention(this.#attention, {
          sentence: sentence.lastLane,
          query: beam,
          keys: sentence.sourceLength,
        }),
      extend: (beams) => extend(sentence, beams),
      leave: () => this.#remove(sentence),
    }));
  }

  async step(): Promise<void> {
    this.#fitCaches();
    const tokens: number[] = [];
    const positions: number[] = [];
    for (const [lane, sentence] of this.#sentences.entries()) {
      for (const [beam, cell] of sentence.toStore)
        this.#past.write(lane, cell, this.#lastRows, sentence.firstRow + beam);
      sentence.firstRow = tokens.length;
      sentence.lastLane = lane;
      tokens.push(...sentence.tokens);
      positions.push(...sentence.ancestry.paths.map(({ length }) => length));
    }
    const beamCounts = this.#sentences.map((sentence) => sentence.tokens.length);
    const sourceLengths = this.#sentences.map(({ sourceLength }) => sourceLength);
    const feeds = Object.assign(
      this.#stepFeeds,
      gridFeeds('beams', beamCounts, this.programs.beamCells, this.network.heads),
    );
    feeds.embedded = this.network.embed('decoder', tokens, positions);
    feeds['past.bias'] = this.#pastBias();
    feeds['source.mask'] = sourceMask(sourceLengths, this.#source.cells);
    this.#past.feed(feeds);
    this.#source.feed(feeds);
    const { hidden, logits, cacheRows, attention } = await this.programs.step.run(feeds);
    this.#lastRows = cacheRows!.data;
    this.#hidden = hidden!.data;
    this.#attention = attention!;
    this.#logits = await this.output.score(hidden!, logits!);
  }

  #fitCaches(): void {
    const { beamCells } = this.programs;
    const most = (size: (sentence: Sentence) => number) => Math.max(1, ...this.#sentences.map(size));
    const fit = (cache: AttentionCache, needed: number) => {
      const isFit = cache.cells >= needed && cache.cells < needed + SHRINK_CELLS;
      cache.resize(this.#sentences.length, isFit ? cache.cells : needed);
    };
    fit(this.#source, paddedLength(most(({ sourceLength }) => sourceLength)));
    fit(this.#past, paddedLength(beamCells + most(({ ancestry }) => ancestry.extent)) - beamCells);
  }

  /** [sentence, head, beam, beam + cache cell]: the position bias at a beam's own row and its ancestors. */
  #pastBias(): HostTensor {
    const { heads } = this.network;
    const { beamCells } = this.programs;
    const columns = beamCells + this.#past.cells;
    const data = new Float32Array(this.#sentences.length * heads * beamCells * columns).fill(MASKED);
    for (const [lane, { ancestry }] of this.#sentences.entries()) {
      for (const [beam, path] of ancestry.paths.entries()) {
        for (let position = 0; position <= path.length; position++) {
          const bias = this.network.positionBias('decoder', position - path.length);
          const column = position < path.length ? beamCells + path[position]! : beam;
          for (let head = 0; head < heads; head++) {
            data[((lane * heads + head) * beamCells + beam) * columns + column] = bias[head]!;
          }
        }
      }
    }
    return { data, shape: [this.#sentences.length, heads, beamCells, columns] };
  }

  #remove(sentence: Sentence): void {
    const lane = this.#sentences.indexOf(sentence);
    const last = this.#sentences.pop()!;
    if (last !== sentence) this.#sentences[lane] = last;
    this.#past.remove(lane);
    this.#source.remove(lane);
  }
}

function extend(sentence: Sentence, beams: readonly Extension[]): void {
  sentence.toStore = sentence.ancestry.extend(beams);
  sentence.tokens = beams.map(({ token }) => token);
}
