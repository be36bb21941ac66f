import { z } from 'zod';
import { STRATEGIES, type Strategy } from '../sampling/names.js';
import { directionSelectorSchema, type DirectionView } from './directions.js';
import { encoderRequestSchema } from './embedding.js';

export const MAX_ROUNDS = 12;

const ROW_ID = /(?<![0-9a-z])order-([0-9a-f]{16})-(\d{1,9})(?![0-9a-z])/i;

/** Starts with a word, so that no spreadsheet takes it for a number, and is a valid id in XLIFF 1.2 and 2. */
export function orderRowId(orderId: string, number: number): string {
  return `order-${orderId}-${number}`;
}

/** Also finds the id where a tool has changed its case, or put a file name before it or a segment number after it. */
export function parseOrderRowId(id: string | undefined): { orderId: string; number: number } | undefined {
  const found = ROW_ID.exec(id ?? '');
  return found ? { orderId: found[1]!.toLowerCase(), number: Number(found[2]) } : undefined;
}

export const BUDGET_UNITS = ['words', 'dollars', 'segments'] as const;
export type BudgetUnit = (typeof BUDGET_UNITS)[number];

const percentile = z.number().min(0).max(100);
const count = z.int().min(1).max(1e9);

/** With no budget it asks for the next round of the direction's plan, whose choices hold where it makes none. */
export const orderRequestSchema = directionSelectorSchema
  .extend({
    words: count.optional(),
    dollars: z.number().positive().max(1e9).optional(),
    segments: count.optional(),
    rounds: z.int().min(1).max(MAX_ROUNDS).optional(),
    strategy: z.enum(STRATEGIES).optional(),
    seed: z.int().min(0).max(1e9).optional(),
    percentiles: z
      .strictObject({ low: percentile, high: percentile })
      .refine(({ low, high }) => low <= high, 'the lower percentile comes first')
      .optional(),
    postEdit: z.boolean().optional(),
    encoder: encoderRequestSchema.unwrap().optional(),
  })
  .refine(
    (request) => BUDGET_UNITS.filter((unit) => request[unit] !== undefined).length < 2,
    'give one budget: words, dollars or segments',
  );

export type OrderBody = z.input<typeof orderRequestSchema>;
export type OrderRequest = z.infer<typeof orderRequestSchema>;

export const orderIdSchema = z
  .string()
  .regex(/^[0-9a-f]{16}$/, 'an order has an id of 16 letters and digits, as attune orders lists it');

export const orderQuerySchema = directionSelectorSchema.partial();

export const orderFileRequestSchema = z.strictObject({
  /** Its ending names the format. */
  name: z.string().min(1).max(4096).default('order.xlf'),
  format: z.string().min(1).max(32).optional(),
  /** Only the rows that have not come back. */
  outstanding: z.stringbool().default(false),
});

export type OrderFileRequest = z.infer<typeof orderFileRequestSchema>;

/** The set that a row's translation goes to. */
export type OrderSplit = 'pairs' | 'validation' | 'test';
export type OrderState = 'open' | 'complete' | 'cancelled';

export interface Amounts {
  segments: number;
  words: number;
  /** Millionths of a dollar. */
  micros: number;
}

/** A budget that is spent in rounds, as it stood once an order was placed. */
export interface OrderPlan {
  /** That of its first order. */
  id: string;
  /** From 1. */
  round: number;
  rounds: number;
  unit: keyof Amounts;
  total: number;
  left: number;
}

/** An order as it was placed. It holds none of the user's text. */
export interface OrderResult extends DirectionView, Amounts {
  id: string;
  strategy: Strategy;
  seed: number;
  postEdit: boolean;
  sets: Record<OrderSplit, Amounts>;
  /** The direction's test set once all orders are back, and the least gain in chrF that it can be expected to prove. */
  test: { segments: number; detectableGain: number | null };
  plan: OrderPlan | null;
  warnings: string[];
}

export interface OrderView extends OrderResult {
  state: OrderState;
  createdAt: string;
  delivered: Amounts;
  outstanding: Amounts;
  cancelled: Amounts;
}

export interface OrderCancellation {
  id: string;
  /** What this cancellation has given back to the pool and the budget. */
  freed: Amounts;
}
