import { z } from 'zod';

const dollars = z.number().min(0).max(1e9);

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
  hosted: z.record(z.string().min(1).max(64), hostedEngineSchema).default({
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
  autoTrainPairs: z.int().min(1).nullable().default(null),
  /** In chrF: the least that 1,000 more words must be expected to buy for the report to advise buying them. */
  stopBelow: z.number().min(0).default(0.1),
});

export type DomainSettings = z.infer<typeof domainSettingsSchema>;

/** What the user set. A hosted engine that is null is a default one, taken off the list. */
export interface OwnSettings extends Partial<Omit<DomainSettings, 'prices'>> {
  prices?: Partial<Omit<Prices, 'hosted'>> & {
    hosted?: Record<string, Partial<Prices['hosted'][string]> | null>;
  };
}

export function resolveSettings(own: OwnSettings): DomainSettings {
  const listed = new Map(Object.entries(pricesSchema.parse({}).hosted));
  const hosted = new Map<string, object>(listed);
  for (const [name, engine] of Object.entries(own.prices?.hosted ?? {})) {
    if (engine) hosted.set(name, { ...listed.get(name), ...engine });
    else hosted.delete(name);
  }
  return domainSettingsSchema.parse({
    ...own,
    prices: { ...own.prices, hosted: Object.fromEntries(hosted) },
  });
}
