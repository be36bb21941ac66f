import type { Gate, GateCheck, Measurements, Verdict } from '../../libs/contracts/versions.js';
import { SETTLING_ERRORS } from '../../libs/scoring/detectable-gain.js';

const SIGNIFICANCE = 0.05;
/** chrF points that a version may lose on general text. */
const GENERAL_MARGIN = 1;
/** The least chrF against the base model's own translations of general text. */
const DRIFT_FLOOR = 75;
/** Standard errors across a 95% interval. */
const INTERVAL_ERRORS = 2 * 1.96;

/** Whether a version may go live, with a reason for each check. */
export function judge(measurements: Measurements): Gate {
  const domain = checkDomain(measurements);
  const checks = [domain, checkLive(measurements), checkGeneral(measurements)];
  const worst = (['failed', 'not-yet-proven'] as const).find((verdict) =>
    checks.some((check) => check.outcome === verdict),
  );
  const verdict: Verdict = worst ?? 'passed';
  const testSegmentsNeeded = domain.outcome === 'not-yet-proven' ? segmentsToSettle(measurements) : null;
  return { verdict, checks, testSegmentsNeeded };
}

function checkDomain(measurements: Measurements): GateCheck {
  const { gain, testSegments } = measurements;
  const p = gain.p < 0.001 ? 'p < 0.001' : `p = ${gain.p.toFixed(3)}`;
  const evidence =
    `${signed(gain.chrf)} chrF on ${testSegments} segments ` +
    `(95% interval ${signed(gain.interval.low)} to ${signed(gain.interval.high)}, ${p})`;
  if (gain.chrf <= 0) {
    return {
      name: 'domain',
      outcome: 'failed',
      reason: `It does not beat the base model in the domain: ${evidence}.`,
    };
  }
  if (gain.p < SIGNIFICANCE) {
    return {
      name: 'domain',
      outcome: 'passed',
      reason: `It beats the base model in the domain: ${evidence}.`,
    };
  }
  return {
    name: 'domain',
    outcome: 'not-yet-proven',
    reason:
      `Its gain in the domain is not yet proven: ${evidence}. ` +
      `A test set of about ${segmentsToSettle(measurements)} segments would settle it.`,
  };
}

/** The standard error falls with the square root of the test's size. Rounded up to two figures. */
function segmentsToSettle({ gain, testSegments }: Measurements): number {
  const standardError = (gain.interval.high - gain.interval.low) / INTERVAL_ERRORS;
  // Where few segments differ, the interval is narrower than the p-value warrants: ask for at least twice as many.
  const segments = testSegments * Math.max(2, ((SETTLING_ERRORS * standardError) / gain.chrf) ** 2);
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(segments)) - 1);
  return Math.ceil(segments / unit) * unit;
}

function checkLive({ live, adapted }: Measurements): GateCheck {
  if (!live)
    return { name: 'live', outcome: 'not-made', reason: 'No other version was live to compare it with.' };
  const difference = adapted.chrf - live.scores.chrf;
  const holds = difference >= 0;
  return {
    name: 'live',
    outcome: holds ? 'passed' : 'failed',
    reason:
      `It scores ${holds ? 'no lower' : 'lower'} than version ${live.version}, which was live: ` +
      `${signed(difference)} chrF on the same segments.`,
  };
}

function checkGeneral({ general }: Measurements): GateCheck {
  if (!general) {
    const reason =
      'It was not checked on general text: there is none for this direction. Give some with --general-test.';
    return { name: 'general', outcome: 'not-made', reason };
  }
  const { kind, base, adapted, segments } = general;
  if (kind === 'drift') {
    const holds = adapted.chrf >= DRIFT_FLOOR;
    return {
      name: 'drift',
      outcome: holds ? 'passed' : 'failed',
      reason:
        `It ${holds ? 'stays near' : 'drifts from'} the base model on general text: ${adapted.chrf.toFixed(1)} chrF ` +
        `against the base's own translations of ${segments} segments (at least ${DRIFT_FLOOR} is needed). ` +
        'This measures drift, not quality; for that, give --general-test.',
    };
  }
  const difference = adapted.chrf - base.chrf;
  const holds = difference >= -GENERAL_MARGIN;
  return {
    name: 'general',
    outcome: holds ? 'passed' : 'failed',
    reason:
      `It ${holds ? 'holds up' : 'loses too much'} on general text: ${signed(difference)} chrF on ${segments} ` +
      `segments (it may lose ${GENERAL_MARGIN}).`,
  };
}

function signed(points: number): string {
  return `${points < 0 ? '' : '+'}${points.toFixed(2)}`;
}
