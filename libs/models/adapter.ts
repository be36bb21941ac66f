import { InputError } from '../foundation/errors.js';
import type { Layers } from '../tensor/layers.js';
import type { HostTensor, Tensor } from '../tensor/operations.js';
import type { Builder, Network } from './network.js';
import { readSafetensors, writeSafetensors } from './safetensors.js';

const FORMAT_VERSION = 1;

/** What a version adds to a base model: LoRA (Hu et al. 2022), with its scale folded into the matrices. */
export interface Adapter {
  /** For each adapted projection, `<name>.down` [inputs, rank] and `<name>.up` [rank, outputs]. */
  tensors: Map<string, HostTensor>;
  /** The tokens of the domain's translations, which the output vocabulary must hold. */
  tokens: number[];
}

export const NO_ADAPTER: Adapter = { tensors: new Map(), tokens: [] };

/**
 * Builds a network in which `tensorNames` are inputs, so that one loaded program serves every adapter of
 * that shape. `onInput` sees each of them.
 */
export function adaptedBuilder(
  layers: Layers,
  tensorNames: Iterable<string>,
  onInput: (name: string, tensor: Tensor) => void = () => undefined,
): Builder {
  const adapted = new Set(tensorNames);
  const input = (name: string) => {
    const tensor = layers.ops.input(name);
    onInput(name, tensor);
    return tensor;
  };
  return {
    layers,
    project: (x, projection) => {
      const { name } = projection;
      const y = layers.dense(x, projection);
      return adapted.has(`${name}.down`)
        ? layers.addLowRank(y, x, input(`${name}.down`), input(`${name}.up`))
        : y;
    },
  };
}

export function writeAdapter(path: string, network: Network, { tensors, tokens }: Adapter): Promise<void> {
  const metadata = {
    attune_adapter: String(FORMAT_VERSION),
    base: network.key,
    tokens: JSON.stringify(tokens),
  };
  return writeSafetensors(path, { tensors, metadata });
}

export function readAdapter(path: string, network: Network): Adapter {
  const { tensors, metadata } = readSafetensors(path);
  const version = Number(metadata.attune_adapter);
  if (!version) throw new InputError(`${path} is not an Attune adapter.`);
  if (version > FORMAT_VERSION) {
    throw new InputError(
      `${path} is an adapter of format ${version}, and this Attune reads up to ${FORMAT_VERSION}. Upgrade Attune.`,
    );
  }
  if (metadata.base !== network.key) {
    throw new InputError(
      `${path} was trained on the base model revision ${metadata.base}, not on ${network.key}. Use that revision, or train again.`,
    );
  }
  return { tensors, tokens: JSON.parse(metadata.tokens ?? '[]') as number[] };
}
