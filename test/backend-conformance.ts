import { describe, expect, it } from 'vitest';
import { Random } from '../libs/foundation/random.js';
import type { Backend, HostTensor, Operations, Tensor } from '../libs/tensor/operations.js';

type Rows = number[][];

const random = new Random(1);
const randomRows = (rows: number, columns: number): Rows =>
  Array.from({ length: rows }, () =>
    Array.from({ length: columns }, () => Math.fround(2 * random.next() - 1)),
  );
const host = (rows: Rows): HostTensor => ({
  data: Float32Array.from(rows.flat()),
  shape: [rows.length, rows[0]!.length],
});
const vector = (ops: Operations, values: number[]) =>
  ops.constant({ data: Float32Array.from(values), shape: [values.length] });
const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
const transposed = (rows: Rows) => rows[0]!.map((_, column) => rows.map((row) => row[column]!));
const product = (a: Rows, b: Rows) =>
  a.map((row) => transposed(b).map((column) => total(row.map((value, at) => value * column[at]!))));

const [a, b, square] = [randomRows(5, 48), randomRows(5, 48), randomRows(48, 48)];
a[2]!.fill(0);
const each = (change: (value: number, other: number) => number) =>
  a.map((row, y) => row.map((value, x) => change(value, b[y]![x]!)));
const activated = a.map((row) =>
  row
    .map((x, at) => x + b[0]![at]!)
    .map((x) => (x / 2) * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)))),
);
const frozen = { outputs: 48, inputs: 48, read: () => host(square).data };
const ones = { outputs: 2, inputs: 48, read: () => new Float32Array(96).fill(1) };
const indices = [4, 0, 0, 3, 1];

type Case = [name: string, build: (ops: Operations, a: Tensor, b: Tensor) => Tensor, expected: Rows];

const FROZEN_CASES: Case[] = [
  ['dense', (ops, x) => ops.dense(x, frozen), product(a, transposed(square))],
  ['denseTransposed', (ops, x) => ops.denseTransposed(x, frozen), product(a, square)],
  [
    'dense after relu',
    (ops, x) => ops.dense(ops.relu(x), frozen),
    product(
      each((value) => Math.max(0, value)),
      transposed(square),
    ),
  ],
  [
    'dense after gelu',
    (ops, x) => ops.dense(ops.gelu(x, vector(ops, b[0]!)), frozen),
    product(activated, transposed(square)),
  ],
  [
    'dense at the top of its range',
    (ops) => ops.dense(ops.constant(host([Array(48).fill(1)])), ones),
    [[48, 48]],
  ],
];

const FLOAT_CASES: Case[] = [
  ['denseTransposed in float', (ops, x) => ops.denseTransposed(x, frozen, 'float'), product(a, square)],
  ['matmul', (ops, x) => ops.matmul(x, ops.constant(host(square))), product(a, square)],
  ['matmul, a transposed', (ops, x, y) => ops.matmul(x, y, { transposeA: true }), product(transposed(a), b)],
  ['matmul, b transposed', (ops, x, y) => ops.matmul(x, y, { transposeB: true }), product(a, transposed(b))],
  [
    'addMatmul',
    (ops, x, y) => ops.addMatmul(y, x, ops.constant(host(square))),
    product(a, square).map((row, y) => row.map((value, x) => value + b[y]![x]!)),
  ],
  ['add', (ops, x, y) => ops.add(x, y), each((x, y) => x + y)],
  ['subtract', (ops, x, y) => ops.subtract(x, y), each((x, y) => x - y)],
  ['multiply by a scalar', (ops, x) => ops.multiply(x, ops.constant(3)), each((x) => 3 * x)],
  ['step', (ops, x) => ops.step(ops.relu(x)), each((x) => Number(x > 0))],
  ['sigmoid', (ops, x) => ops.sigmoid(x), each((x) => 1 / (1 + Math.exp(-x)))],
  ['inverseSqrt', (ops, x) => ops.inverseSqrt(ops.add(x, ops.constant(2))), each((x) => (x + 2) ** -0.5)],
  ['sum', (ops, x) => ops.sum(x), a.map((row) => [total(row)])],
  [
    'softmax',
    (ops, x) => ops.softmax(x),
    a.map((row) => row.map((x) => Math.exp(x) / total(row.map(Math.exp)))),
  ],
  [
    'rmsNorm',
    (ops, x) => ops.rmsNorm(x, vector(ops, b[0]!), 0.01),
    a.map((row) =>
      row.map((x, at) => (x * b[0]![at]!) / Math.sqrt(total(row.map((y) => y * y)) / 48 + 0.01)),
    ),
  ],
  [
    'layerNorm',
    (ops, x) => ops.layerNorm(x, vector(ops, b[0]!), vector(ops, b[1]!), 0.01),
    a.map((row) => {
      const centred = row.map((x) => x - total(row) / 48);
      const spread = Math.sqrt(total(centred.map((x) => x * x)) / 48 + 0.01);
      return centred.map((x, at) => (x / spread) * b[0]![at]! + b[1]![at]!);
    }),
  ],
  ['gelu', (ops, x) => ops.gelu(x, vector(ops, b[0]!)), activated],
  ['reshape', (ops, x) => ops.reshape(x, [-1, 24]), a.flatMap((row) => [row.slice(0, 24), row.slice(24)])],
  ['gather', (ops, x) => ops.gather(x, ops.input('rows', 'int')), indices.map((row) => a[row]!)],
  ['pick', (ops, x) => ops.pick(x, ops.input('columns', 'int')), a.map((row, y) => [row[indices[y]!]!])],
  ['concat', (ops, x, y) => ops.concat(x, y), a.map((row, y) => [...row, ...b[y]!])],
  ['slice', (ops, x) => ops.slice(x, 3, 7), a.map((row) => row.slice(3, 7))],
  ['slice to the end', (ops, x) => ops.slice(x, 40), a.map((row) => row.slice(40))],
  ['an input as an output', (_ops, x) => x, a],
];

/** Checks every operation against plain loops. `frozenTolerance` is relative, for products with frozen matrices. */
export function describeConformance(name: string, backend: Backend, frozenTolerance: number) {
  const cases = [
    ...FROZEN_CASES.map((one) => [...one, frozenTolerance] as const),
    ...FLOAT_CASES.map((one) => [...one, 1e-5] as const),
  ];
  describe(`operations on ${name}`, () => {
    it.each(cases)('%s', async (_name, build, expected, tolerance) => {
      const program = await backend.compile((ops) => ({ y: build(ops, ops.input('a'), ops.input('b')) }));
      const { y } = await program.run({
        a: host(a),
        b: host(b),
        rows: { data: Int32Array.from(indices), shape: [5] },
        columns: { data: Int32Array.from(indices), shape: [5, 1] },
      });
      await program.release();
      const wanted = host(expected);
      expect(y!.shape).toEqual(wanted.shape);
      const gap = Math.max(...y!.data.map((value, at) => Math.abs(value - wanted.data[at]!)));
      expect(gap / Math.max(...wanted.data.map(Math.abs))).toBeLessThan(tolerance);
    });
  });
}
