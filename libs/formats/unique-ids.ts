import { hash } from 'node:crypto';

const BITS = 2 ** 27;
const PROBES = 5;

const MADE_UP = /^attune-\d+$/;

/** The id that a writer gives to the row of that number, where the row's own will not do. */
export function madeUpId(number: number): string {
  return `attune-${number}`;
}

export function isMadeUp(id: string | undefined): boolean {
  return id !== undefined && MADE_UP.test(id);
}

/**
 * Finds repeats in 16 MB, as a Bloom filter. It never misses one. Among a million keys it takes a new one for a
 * repeat about once in ten million times, which costs a writer only a made-up id.
 */
export class Repeats {
  private readonly bits = new Uint8Array(BITS / 8);

  /** Records the key, and tells whether it had come before. */
  add(key: string): boolean {
    const digest = hash('sha256', key, 'buffer');
    let isRepeat = true;
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = digest.readUInt32LE(4 * probe) % BITS;
      const [at, mask] = [bit >>> 3, 1 << (bit & 7)];
      isRepeat &&= (this.bits[at]! & mask) !== 0;
      this.bits[at]! |= mask;
    }
    return isRepeat;
  }
}

/** Gives each row an id that is unique in its file: its own, where that fits `valid` and has not been used. */
export function uniqueIds(valid: RegExp): (id: string | undefined) => string {
  const repeats = new Repeats();
  let number = 0;
  return (id) => {
    number++;
    return id !== undefined && valid.test(id) && !isMadeUp(id) && !repeats.add(id) ? id : madeUpId(number);
  };
}
