import { z } from 'zod';

const importEvent = z.object({ importId: z.string() });
const orderEvent = z.object({ orderId: z.string() });
const vectorsEvent = z.object({ operationId: z.string() });
const trainingEvent = z.object({ trainingId: z.string() });

/** An event carries ids only: its handler reloads the state, and is safe to run twice. */
export const eventSchemas = {
  'corpus.uploaded': importEvent,
  'order.requested': orderEvent,
  'vectors.requested': vectorsEvent,
  'vectors.ready': vectorsEvent,
  'study.requested': z.object({ studyId: z.string() }),
  'training.requested': trainingEvent,
  'version.trained': trainingEvent,
  'evaluation.requested': trainingEvent,
};

export type EventName = keyof typeof eventSchemas;
export type EventPayload<Name extends EventName> = z.infer<(typeof eventSchemas)[Name]>;
