import type { Operations, Tensor } from './operations.js';

/** Turns the gradient of an output into that of one input. `sum` is what the input has collected so far. */
export type GradientRule = (gradient: Tensor, sum: Tensor | undefined) => Tensor;

interface Entry {
  output: Tensor;
  rules: [input: Tensor, rule: GradientRule][];
}

/**
 * Reverse-mode differentiation, written in the same operations as the forward pass, so that any back end
 * trains. Only what depends on a watched tensor is recorded: layers below the lowest adapter cost nothing.
 */
export class Tape {
  readonly #watched = new Set<Tensor>();
  readonly #entries: Entry[] = [];

  constructor(private readonly ops: Operations) {}

  watch(tensor: Tensor): Tensor {
    this.#watched.add(tensor);
    return tensor;
  }

  record(output: Tensor, ...rules: Entry['rules']): Tensor {
    const needed = rules.filter(([input]) => this.#watched.has(input));
    if (needed.length === 0) return output;
    this.#entries.push({ output, rules: needed });
    return this.watch(output);
  }

  /** Makes a rule of a function that leaves the adding up to the tape. */
  adding(term: (gradient: Tensor) => Tensor): GradientRule {
    return (gradient, sum) => (sum ? this.ops.add(sum, term(gradient)) : term(gradient));
  }

  /** Given the loss's gradient at `output`, gives its gradient at every watched tensor that leads there. */
  backward(output: Tensor, gradient: Tensor): Map<Tensor, Tensor> {
    const gradients = new Map([[output, gradient]]);
    for (const entry of this.#entries.toReversed()) {
      const upstream = gradients.get(entry.output);
      if (!upstream) continue;
      for (const [input, rule] of entry.rules) gradients.set(input, rule(upstream, gradients.get(input)));
    }
    return gradients;
  }
}
