import { mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { describeConformance } from '../../../test/backend-conformance.js';
import { DerivedCache } from '../../foundation/derived-cache.js';
import { Random } from '../../foundation/random.js';
import { OnnxBackend } from './onnx-backend.js';
import { quantise } from './quantise.js';

describeConformance('onnx, float', new OnnxBackend({ threads: 1, precision: 'float' }), 1e-5);
describeConformance('onnx, int8', new OnnxBackend({ threads: 2, precision: 'int8' }), 0.03);

describe('quantise', () => {
  it('rounds to half a level, and keeps pairs within what 16-bit sums hold', () => {
    const weights = fc.float32Array({ minLength: 24, maxLength: 24, min: -50, max: 50, noNaN: true });
    fc.assert(
      fc.property(weights, (data) => {
        const { values, scales } = quantise({ outputs: 3, inputs: 8, read: () => data }, 'forward', 'paired');
        for (let column = 0; column < 3; column++) {
          for (let row = 0; row < 8; row++) {
            const value = values[row * 3 + column]!;
            const error = Math.abs(value * scales[column]! - data[column * 8 + row]!);
            expect(error).toBeLessThanOrEqual(0.501 * scales[column]! + 1e-30);
            expect(Math.abs(value + values[(row ^ 1) * 3 + column]!)).toBeLessThanOrEqual(128);
          }
        }
      }),
      { seed: 1 },
    );
  });
});

describe('the cache of quantised matrices', () => {
  function setUp() {
    const directory = mkdtempSync(join(tmpdir(), 'attune-cache-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const random = new Random(1);
    const weights = new Float32Array(64 * 64).map(() => random.next() - 0.5);
    const counter = { reads: 0 };
    const read = () => {
      counter.reads++;
      return weights;
    };
    const multiply = async (cacheDirectory = directory) => {
      const backend = new OnnxBackend({
        threads: 1,
        precision: 'int8',
        cache: new DerivedCache(cacheDirectory),
      });
      const matrix = { key: 'matrix', outputs: 64, inputs: 64, read };
      const program = await backend.compile((ops) => ({ y: ops.dense(ops.input('x'), matrix) }));
      return (await program.run({ x: { data: weights.subarray(0, 128), shape: [2, 64] } })).y!.data;
    };
    return { directory, counter, multiply };
  }

  it('spares a second start from reading the float weights', async () => {
    const { counter, multiply } = setUp();
    expect(await multiply()).toEqual(await multiply());
    expect(counter.reads).toBe(1);
  });

  it.each([0, 2, 1000])('computes an entry again when it is cut to %i bytes', async (length) => {
    const { directory, counter, multiply } = setUp();
    const first = await multiply();
    truncateSync(join(directory, readdirSync(directory)[0]!), length);
    expect(await multiply()).toEqual(first);
    expect(counter.reads).toBe(2);
  });

  it('is done without where it cannot be written', async () => {
    const { directory, multiply } = setUp();
    writeFileSync(join(directory, 'file'), '');
    expect(await multiply(join(directory, 'file', 'below'))).toEqual(await multiply());
  });
});
