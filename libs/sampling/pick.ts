import { planClusters } from './clusters.js';
import { DEFAULT_COVERAGE, PLAIN_COVERAGE } from './coverage-settings.js';
import { pickByCoverage } from './coverage.js';
import { pickAtRandom } from './drawing.js';
import type { Strategy } from './names.js';
import type { Needs, Picked, Plan, Selection, Signals } from './selection.js';
import { planSifTail } from './sif-tail.js';
import { planUncertainty } from './uncertainty.js';

const PLANNERS: Record<Strategy, (selection: Selection) => Plan> = {
  default: (selection) => unmeasured(() => pickByCoverage(selection, DEFAULT_COVERAGE)),
  random: (selection) => unmeasured(() => pickAtRandom(selection)),
  'sif-tail': planSifTail,
  uncertainty: planUncertainty,
  clusters: planClusters,
  coverage: (selection) => unmeasured(() => pickByCoverage(selection, PLAIN_COVERAGE)),
};

export function needsOf(selection: Selection): Needs {
  return PLANNERS[selection.strategy](selection).needs;
}

/** The best first, and never over the budget. The signals are the measurements of `needsOf(selection)`. */
export function pick(selection: Selection, signals: Signals): Picked[] {
  const plan = PLANNERS[selection.strategy](selection);
  const { vectors = { width: 1, data: new Float32Array() }, uncertainty = new Float32Array() } = signals;
  const { needs } = plan;
  if (needs.vectors.length > 0 && vectors.data.length !== needs.vectors.length * vectors.width) {
    throw new Error(
      `Expected ${needs.vectors.length} vectors, but got ${vectors.data.length / vectors.width}.`,
    );
  }
  if (needs.uncertainty.length > 0 && uncertainty.length !== needs.uncertainty.length) {
    throw new Error(`Expected ${needs.uncertainty.length} uncertainties, but got ${uncertainty.length}.`);
  }
  return plan.pick({ vectors, uncertainty });
}

function unmeasured(choose: () => Picked[]): Plan {
  return { needs: { vectors: [], uncertainty: [] }, pick: choose };
}
