import { Beam } from './beam.js';
import type { Decoder, Lane } from './decoder.js';
import type { Hypothesis, Searcher, SearchRequest } from './hypothesis.js';

interface Waiting {
  request: SearchRequest;
  resolve: (hypothesis: Hypothesis) => void;
  reject: (reason: unknown) => void;
}

interface Running extends Waiting {
  lane: Lane;
  beam: Beam;
}

/** Sentences decoded together. More make the products no faster, and their caches outgrow the processor's. */
const DEFAULT_LANES = 8;

/** Searches with a running batch for each beam width, which sentences join as others leave. */
export class BatchSearcher implements Searcher {
  readonly #batches = new Map<number, RunningBatch>();

  constructor(
    private readonly openDecoder: (beam: number) => Promise<Decoder>,
    private readonly lanes = DEFAULT_LANES,
  ) {}

  search(request: SearchRequest): Promise<Hypothesis> {
    return new Promise((resolve, reject) => {
      const { beam } = request;
      let batch = this.#batches.get(beam);
      if (!batch)
        this.#batches.set(beam, (batch = new RunningBatch(() => this.openDecoder(beam), this.lanes)));
      batch.add({ request, resolve, reject });
    });
  }
}

class RunningBatch {
  #arrivals: Waiting[] = [];
  /** Requests of one caller, or that arrived together, each group with its longest source last. */
  #groups: Waiting[][] = [];
  #joining: Waiting[] = [];
  #running: Running[] = [];
  #decoder: Decoder | undefined;
  #isActive = false;

  constructor(
    private readonly openDecoder: () => Promise<Decoder>,
    private readonly lanes: number,
  ) {}

  add(waiting: Waiting): void {
    this.#arrivals.push(waiting);
    if (this.#isActive) return;
    this.#isActive = true;
    // Lets the caller submit the rest of its sentences first, so that they can be sorted.
    setImmediate(() => void this.#run());
  }

  async #run(): Promise<void> {
    while (this.#arrivals.length + this.#groups.length + this.#running.length > 0) {
      try {
        this.#decoder ??= await this.openDecoder();
        await this.#admit(this.#decoder);
        if (this.#running.length === 0) continue;
        await this.#decoder.step();
        this.#running = this.#running.filter((running) => this.#advance(running));
      } catch (error) {
        // The decoder's state is unknown now; later requests get a new one.
        const all = [this.#running, this.#joining, this.#arrivals, ...this.#groups].flat();
        for (const { reject } of all) reject(error);
        [this.#running, this.#joining, this.#arrivals, this.#groups, this.#decoder] = [
          [],
          [],
          [],
          [],
          undefined,
        ];
      }
    }
    this.#isActive = false;
  }

  async #admit(decoder: Decoder): Promise<void> {
    if (this.#arrivals.length > 0) this.#lineUp(this.#arrivals.splice(0));
    const { lanes } = this;
    const free = lanes - this.#running.length;
    // The encoder is more efficient on a few sentences than on one.
    if (free < lanes / 4) return;

    // Groups take turns, so that a short request does not wait behind a document.
    while (this.#joining.length < free && this.#groups.length > 0) {
      const group = this.#groups.shift()!;
      const waiting = group.pop()!;
      if (group.length > 0) this.#groups.push(group);
      if (waiting.request.signal?.aborted) waiting.reject(waiting.request.signal.reason);
      else this.#joining.push(waiting);
    }
    if (this.#joining.length === 0) return;
    const joined = await decoder.join(
      this.#joining.map(({ request }) => request.source),
      this.#joining.map(({ request }) => request.offered ?? []),
    );
    for (const [index, waiting] of this.#joining.entries()) {
      this.#running.push({
        ...waiting,
        lane: joined[index]!,
        beam: new Beam(waiting.request, decoder.endToken),
      });
    }
    this.#joining = [];
  }

  /** Sentences of like length waste little on padding, and the longest go first so that none is left alone at the end. */
  #lineUp(arrivals: Waiting[]): void {
    const groups = new Map<object | undefined, Waiting[]>();
    for (const waiting of arrivals) {
      const { caller } = waiting.request;
      let group =
        groups.get(caller) ?? (caller && this.#groups.find(([first]) => first?.request.caller === caller));
      if (!group) this.#groups.push((group = []));
      group.push(waiting);
      groups.set(caller, group);
    }
    for (const group of groups.values())
      group.sort((a, b) => a.request.source.length - b.request.source.length);
  }

  /** Whether the sentence goes on. */
  #advance({ request, lane, beam, resolve, reject }: Running): boolean {
    if (request.signal?.aborted) {
      reject(request.signal.reason);
    } else {
      const result = beam.advance(lane);
      if (!result) return true;
      resolve(result);
    }
    lane.leave();
    return false;
  }
}
