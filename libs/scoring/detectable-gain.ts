/** Standard errors by which a true gain must exceed zero to pass the gate four times in five: z(0.95) + z(0.80). */
export const SETTLING_ERRORS = 1.645 + 0.842;

/** Gives the usual standard errors of a chrF difference: about 1 on 100 segments, 0.5 on 300 and 0.3 on 1,000. */
const SEGMENT_DEVIATION = 9.4;

/** The least gain over the base model, in chrF, that a test of this size shows four times in five. */
export function detectableGain(testSegments: number): number {
  return (SETTLING_ERRORS * SEGMENT_DEVIATION) / Math.sqrt(testSegments);
}
