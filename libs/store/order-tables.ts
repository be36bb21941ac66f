export interface OrderTables {
  orders: {
    id: string;
    direction_id: string;
    /** JSON. */
    request: string;
    /** JSON; null until its rows are picked. */
    result: string | null;
    state: 'picking' | 'open' | 'complete' | 'cancelled';
    /** While it is being picked: the process that waits for it, if any does. */
    holder: string | null;
    /** Of the texts that its shards measure. */
    needs_digest: string | null;
    created_at: string;
  };
  order_rows: {
    order_id: string;
    /** From 1. With the order's id, it makes the id that the row has in a file. */
    number: number;
    direction_id: string;
    /** Of its segment in the pool. */
    position: number;
    source: string;
    source_hash: string;
    /** The set that its translation goes to. */
    split: 'pairs' | 'validation' | 'test';
    words: number;
    /** Its price, fixed when it was ordered. */
    micros: number;
    /** May quote the source. */
    reason: string;
    /** The machine's translation, where the row is to be post-edited. */
    draft: string | null;
    /** Stays when the draft is erased, as the translator's file still has it. */
    draft_checksum: string | null;
    /** An `ordered` row holds its price against the budget; a `delivered` one is in the ledger. */
    state: 'ordered' | 'delivered' | 'cancelled';
    /** Once delivered with a draft: the word edits that turned that into the translation, and the words of the latter. */
    edits: number | null;
    edited_words: number | null;
  };
}
