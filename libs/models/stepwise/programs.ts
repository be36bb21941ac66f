import { collectHeads, gridInput, spreadHeads } from '../../tensor/grid.js';
import { Layers } from '../../tensor/layers.js';
import type { Backend, Operations, Program, Tensor } from '../../tensor/operations.js';
import { adaptedBuilder } from '../adapter.js';
import type { Network } from '../network.js';
import { encodeSources } from '../whole-sentences.js';

export interface DecodingPrograms {
  /** Sources to each decoder layer's cross-attention keys and values. */
  encode: Program;
  /** One token for each live beam to `hidden`, and to each layer's self-attention key and value for it. */
  step: Program;
  /** The grid's cells for each sentence, of which the live beams fill the first. */
  beamCells: number;
}

/** The outputs of both programs that go into a cache. */
export function cachedNames({ decoderLayers }: Network): string[] {
  return Array.from({ length: decoderLayers }, (_, layer) => [`key${layer}`, `value${layer}`]).flat();
}

export function compileEncode(
  backend: Backend,
  network: Network,
  adapted: readonly string[],
): Promise<Program> {
  return backend.compile((ops) => {
    const builder = adaptedBuilder(new Layers(ops), adapted);
    const outputs: Record<string, Tensor> = {};
    for (const [layer, { key, value }] of network
      .remember(builder, encodeSources(builder, network))
      .entries()) {
      outputs[`key${layer}`] = key;
      outputs[`value${layer}`] = value;
    }
    return outputs;
  });
}

export function compileStep(
  backend: Backend,
  network: Network,
  adapted: readonly string[],
  beamCells: number,
): Promise<Program> {
  return backend.compile((ops) => {
    const grid = gridInput(ops, 'beams', network);
    const outputs: Record<string, Tensor> = {};
    outputs.hidden = network.decode(
      adaptedBuilder(new Layers(ops), adapted),
      ops.input('embedded'),
      (layer, query, key, value) => {
        outputs[`key${layer}`] = key;
        outputs[`value${layer}`] = value;
        const spread = (rows: Tensor) => spreadHeads(ops, rows, grid);
        return collectHeads(
          ops,
          attendToPast(ops, layer, spread(query), spread(key), spread(value), beamCells),
          grid,
        );
      },
      (layer, query) => collectHeads(ops, attendToSource(ops, layer, spreadHeads(ops, query, grid)), grid),
    );
    return outputs;
  });
}

/** A beam sees its own new row and its ancestors in the cache; `past.bias` masks the rest. */
function attendToPast(
  ops: Operations,
  layer: number,
  query: Tensor,
  key: Tensor,
  value: Tensor,
  cells: number,
): Tensor {
  const scores = ops.concat(
    ops.matmul(query, key, { transposeB: true }),
    ops.matmul(query, ops.input(`past.key${layer}`), { transposeB: true }),
  ); // [sentence, head, beam, beam + cache cell]
  const weights = ops.softmax(ops.add(scores, ops.input('past.bias')));
  return ops.add(
    ops.matmul(ops.slice(weights, 0, cells), value),
    ops.matmul(ops.slice(weights, cells), ops.input(`past.value${layer}`)),
  );
}

function attendToSource(ops: Operations, layer: number, query: Tensor): Tensor {
  const scores = ops.matmul(query, ops.input(`source.key${layer}`), { transposeB: true });
  return ops.matmul(
    ops.softmax(ops.add(scores, ops.input('source.mask'))),
    ops.input(`source.value${layer}`),
  );
}
