import { z } from 'zod';
import type { DirectionView } from './directions.js';

const dollars = z.number().min(0).max(1e9);

const engineNameSchema = z.string().regex(/^[^\p{C}]{1,64}$/u, 'a name has 1 to 64 characters');
const pairCount = z.int().min(1);
const chrfPoints = z.number().min(0).max(100);

const hostedEngineSchema = z.strictObject({
  perMillionCharacters: dollars,
  perTrainingHour: dollars.default(0),
});

/** In dollars. Every field has a default. */
export const pricesSchema = z.strictObject({
  word: dollars.default(0.12),
  postEditedWord: dollars.default(0.08),
  /** Of one core. Left out, it is that of the process's settings. */
  cpuHour: dollars.optional(),
  gpuHour: dollars.default(1),
  /** What serving costs on top of `monthly`. */
  millionCharacters: dollars.default(0.05),
  /** The fixed cost of running Attune. */
  monthly: dollars.default(60),
  /** List prices of hosted custom engines, by name. */
  hosted: z.record(engineNameSchema, hostedEngineSchema).default({
    'Google AutoML Translation': { perMillionCharacters: 80, perTrainingHour: 45 },
    'Amazon Active Custom Translation': { perMillionCharacters: 60, perTrainingHour: 0 },
  }),
});

export type Prices = z.infer<typeof pricesSchema>;

export const domainSettingsSchema = z.strictObject({
  prices: pricesSchema.prefault({}),
  /** In dollars: the most that the domain may have spent and on order. */
  budget: dollars.nullable().default(null),
  /** The number of new pairs at which a direction trains by itself. */
  autoTrainPairs: pairCount.nullable().default(null),
  /** In chrF: the least that 1,000 more words must be expected to buy for the report to advise buying them. */
  stopBelow: chrfPoints.default(0.1),
});

export type DomainSettings = z.infer<typeof domainSettingsSchema>;

/** What the user set. A hosted engine that is null is a default one, taken off the list. */
export interface OwnSettings extends Partial<Omit<DomainSettings, 'prices'>> {
  prices?: Partial<Omit<Prices, 'hosted'>> & { hosted?: Record<string, HostedEngine | null> };
}

type HostedEngine = z.infer<typeof hostedEngineSchema>;

export function resolveSettings(own: OwnSettings): DomainSettings {
  const engines = Object.entries({ ...pricesSchema.parse({}).hosted, ...own.prices?.hosted });
  const hosted = Object.fromEntries(engines.filter(([, engine]) => engine !== null));
  return domainSettingsSchema.parse({ ...own, prices: { ...own.prices, hosted } });
}

/** What is left out stays, and null unsets. A hosted engine that is null leaves the list. */
export const settingsChangeSchema = z.strictObject({
  prices: z
    .strictObject({
      word: dollars.nullish(),
      postEditedWord: dollars.nullish(),
      cpuHour: dollars.nullish(),
      gpuHour: dollars.nullish(),
      millionCharacters: dollars.nullish(),
      monthly: dollars.nullish(),
      hosted: z
        .record(
          engineNameSchema,
          hostedEngineSchema.extend({ perTrainingHour: dollars.optional() }).nullable(),
        )
        .nullish(),
    } satisfies Record<keyof Prices, z.ZodType>)
    .optional(),
  budget: dollars.nullish(),
  autoTrainPairs: pairCount.nullish(),
  stopBelow: chrfPoints.nullish(),
} satisfies Record<keyof DomainSettings, z.ZodType>);

export type SettingsChange = z.infer<typeof settingsChangeSchema>;

export interface DomainView {
  name: string;
  directions: (DirectionView & {
    liveVersion: number;
    /** The pairs to train on that came after the newest version. */
    newPairs: number;
    /** The id of its unfinished automatic round, if it has one. */
    round: string | null;
  })[];
  /** Those in force. */
  settings: DomainSettings & { prices: { cpuHour: number } };
  own: OwnSettings;
  /** Millionths of a dollar. `left` is null without a budget, and negative where more is committed than that allows. */
  micros: { words: number; compute: number; onOrder: number; left: number | null };
}
