import type { Random } from '../foundation/random.js';
import type { Network, Projection } from '../models/network.js';
import type { HostTensor } from '../tensor/operations.js';
import type { Recipe } from './recipe.js';

export type Tensors = Map<string, HostTensor>;

const CHOICES: Record<Recipe['matrices'], (projection: Projection) => boolean> = {
  all: () => true,
  'feed-forward': ({ block }) => block === 'feed-forward',
  'feed-forward+values': ({ block, role }) => block === 'feed-forward' || role === 'value',
};

/** An adapter that changes nothing yet: `down` is random and `up` is zero. */
export function initialAdapter(network: Network, recipe: Recipe, random: Random): Tensors {
  const { rank } = recipe;
  const tensors: Tensors = new Map();
  for (const { name, inputs, outputs } of adaptedProjections(network, recipe)) {
    const bound = inputs ** -0.5;
    const down = new Float32Array(inputs * rank).map(() => (2 * random.next() - 1) * bound);
    tensors.set(`${name}.down`, { data: down, shape: [inputs, rank] });
    tensors.set(`${name}.up`, { data: new Float32Array(rank * outputs), shape: [rank, outputs] });
  }
  return tensors;
}

function adaptedProjections(
  { projections }: Network,
  { matrices, frozenEncoderShare }: Recipe,
): Projection[] {
  const encoderLayers =
    1 + Math.max(...projections.map(({ side, layer }) => (side === 'encoder' ? layer : 0)));
  const lowest = Math.round(frozenEncoderShare * encoderLayers);
  return projections.filter(
    (projection) =>
      (projection.side === 'decoder' || projection.layer >= lowest) && CHOICES[matrices](projection),
  );
}

export function haveSameShapes(a: Tensors, b: Tensors): boolean {
  return a.size === b.size && [...a].every(([name, { shape }]) => b.get(name)?.shape.join() === shape.join());
}

export function mapTensors(tensors: Tensors, change: (data: Float32Array) => Float32Array): Tensors {
  return new Map([...tensors].map(([name, { data, shape }]) => [name, { data: change(data), shape }]));
}
