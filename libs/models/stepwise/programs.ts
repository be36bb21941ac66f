import { collectHeads, gridInput, spreadHeads } from '../../tensor/grid.js';
import { Layers } from '../../tensor/layers.js';
import type { Backend, FrozenMatrix, Operations, Program, Tensor } from '../../tensor/operations.js';
import { adaptedBuilder } from '../adapter.js';
import { aligningLayer } from '../alignment.js';
import type { Network } from '../network.js';
import { encodeSources } from '../whole-sentences.js';

/** Both give `cacheRows`, [row, layer, key or value, head, headWidth]: one output costs less to fetch than many. */
export interface DecodingPrograms {
  /** Sources to what cross-attention reads. */
  encode: Program;
  /** One token for each live beam to `hidden`, the shortlist's `logits`, `attention` to the source and `cacheRows`. */
  step: Program;
  /** The grid's cells for each sentence, of which the live beams fill the first. */
  beamCells: number;
}

export interface StepShape {
  adapted: readonly string[];
  beamCells: number;
  outputLayer: FrozenMatrix;
}

/** The inputs that a cache feeds, in the order of `cacheRows`. */
export function cacheNames(cache: 'past' | 'source', { decoderLayers }: Network): string[] {
  return Array.from({ length: decoderLayers }, (_, layer) => [
    `${cache}.key${layer}`,
    `${cache}.value${layer}`,
  ]).flat();
}

export function compileEncode(
  backend: Backend,
  network: Network,
  adapted: readonly string[],
): Promise<Program> {
  return backend.compile((ops) => {
    const builder = adaptedBuilder(new Layers(ops), adapted);
    const memories = network.remember(builder, encodeSources(builder, network));
    return { cacheRows: ops.concat(...memories.flatMap(({ key, value }) => [key, value])) };
  });
}

export function compileStep(backend: Backend, network: Network, shape: StepShape): Promise<Program> {
  return backend.compile((ops) => {
    const grid = gridInput(ops, 'beams', network);
    const spread = (rows: Tensor) => spreadHeads(ops, rows, grid);
    const cacheRows: Tensor[] = [];
    const sourceWeights: Tensor[] = [];
    const hidden = network.decode(
      adaptedBuilder(new Layers(ops), shape.adapted),
      ops.input('embedded'),
      (layer, query, key, value) => {
        cacheRows.push(key, value);
        const heads = { query: spread(query), key: spread(key), value: spread(value) };
        return collectHeads(ops, attendToPast(ops, layer, heads, shape.beamCells), grid);
      },
      (layer, query) => {
        const weights = weighSource(ops, layer, spread(query));
        sourceWeights.push(weights);
        return collectHeads(ops, ops.matmul(weights, ops.input(`source.value${layer}`)), grid);
      },
    );
    return {
      hidden,
      logits: ops.dense(hidden, shape.outputLayer),
      cacheRows: ops.concat(...cacheRows),
      attention: aligningLayer(sourceWeights),
    };
  });
}

/** A beam sees its own new row and its ancestors in the cache; `past.bias` masks the rest. */
function attendToPast(
  ops: Operations,
  layer: number,
  { query, key, value }: Record<'query' | 'key' | 'value', Tensor>,
  beamCells: number,
): Tensor {
  const scores = ops.concat(
    ops.matmul(query, key, { transposeB: true }),
    ops.matmul(query, ops.input(`past.key${layer}`), { transposeB: true }),
  ); // [sentence, head, beam, beam + cache cell]
  const weights = ops.softmax(ops.add(scores, ops.input('past.bias')));
  return ops.add(
    ops.matmul(ops.slice(weights, 0, beamCells), value),
    ops.matmul(ops.slice(weights, beamCells), ops.input(`past.value${layer}`)),
  );
}

/** [sentence, head, beam, source cell] */
function weighSource(ops: Operations, layer: number, query: Tensor): Tensor {
  const scores = ops.matmul(query, ops.input(`source.key${layer}`), { transposeB: true });
  return ops.softmax(ops.add(scores, ops.input('source.mask')));
}
