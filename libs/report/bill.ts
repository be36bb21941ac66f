import type { Prices } from '../contracts/domains.js';
import type { Bill, HostedBill, Tariff } from '../contracts/reports.js';
import { MICROS_PER_DOLLAR, toMicros } from '../foundation/money.js';

const MILLION = 1e6;

type Rates = Omit<Tariff, 'micros'>;

/** A month, in which each side trains: a hosted engine for `trainingHours`, and Attune at `trainingMicros`. */
export interface Month extends Pick<Bill, 'characters' | 'trainingHours'> {
  trainingMicros: number;
}

export function monthlyMicros({ fixedMicros, millionCharactersMicros }: Rates, characters: number): number {
  return Math.round(fixedMicros + (millionCharactersMicros * characters) / MILLION);
}

export function billOf(prices: Prices, { characters, trainingHours, trainingMicros }: Month): Bill {
  const tariffOf = (fixedDollars: number, millionDollars: number): Tariff => {
    const rates = {
      fixedMicros: toMicros(fixedDollars),
      millionCharactersMicros: toMicros(millionDollars),
    };
    return { ...rates, micros: monthlyMicros(rates, characters) };
  };
  const attune = tariffOf(prices.monthly + trainingMicros / MICROS_PER_DOLLAR, prices.millionCharacters);
  const hosted = Object.entries(prices.hosted).map(([name, engine]) => {
    const tariff = tariffOf(engine.perTrainingHour * trainingHours, engine.perMillionCharacters);
    return { name, ...tariff, ...breakEven(attune, tariff) };
  });
  return { characters, trainingHours, attune, hosted };
}

function breakEven(attune: Rates, hosted: Rates): Pick<HostedBill, 'attuneCheaper' | 'breakEvenCharacters'> {
  const fixedSaving = hosted.fixedMicros - attune.fixedMicros;
  const rateSaving = hosted.millionCharactersMicros - attune.millionCharactersMicros;
  if (fixedSaving <= 0 && rateSaving <= 0) return { attuneCheaper: 'never', breakEvenCharacters: null };
  if (fixedSaving >= 0 && rateSaving >= 0) return { attuneCheaper: 'always', breakEvenCharacters: null };
  return {
    attuneCheaper: rateSaving > 0 ? 'above' : 'below',
    breakEvenCharacters: Math.round((-fixedSaving / rateSaving) * MILLION),
  };
}
