import { access, constants, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { ROW_COUNT_HEADER } from '../libs/contracts/http.js';
import type { OrderBody, OrderView } from '../libs/contracts/orders.js';
import type { Operation } from '../libs/contracts/tasks.js';
import { errorCode, InputError } from '../libs/foundation/errors.js';
import type { ApiClient } from './api-client.js';
import { writeOutput } from './files.js';
import type { Session } from './session.js';

export interface OrderOutput {
  /** In place of the one that the file's ending gives. */
  format?: string;
  outstanding?: boolean;
}

/** Picks an order and writes its file. Unless both succeed, nothing stays on order. */
export async function placeOrder(
  { api, progress }: Session,
  request: OrderBody,
  path: string,
  { format }: OrderOutput = {},
): Promise<OrderView> {
  await checkOrderOutput(path, { format, hasDrafts: request.postEdit ?? false });
  // Were this call interrupted, an order could be under way whose id is not known.
  const started = await api.uninterrupted().post<Operation<OrderView>>('/v1/orders', request);
  try {
    const order = await api.resultOf('/v1/orders', started);
    await writeOrder(api, order.id, path, { format });
    progress.clear();
    return order;
  } catch (error) {
    await api.uninterrupted().post(`/v1/orders/${started.id}/cancellation`, {});
    throw error;
  }
}

/** Returns the number of rows. */
export async function writeOrder(
  api: ApiClient,
  id: string,
  path: string,
  output: OrderOutput,
): Promise<number> {
  const { body, headers } = await api.download(`/v1/orders/${encodeURIComponent(id)}/file`, {
    name: path,
    ...output,
  });
  await writeOutput(path, body);
  return Number(headers[ROW_COUNT_HEADER]);
}

/** Refuses a file that could not be written, or could not hold the order. */
export async function checkOrderOutput(
  path: string,
  options: { format?: string; hasDrafts: boolean },
): Promise<void> {
  (await import('../libs/formats/order-file.js')).orderWriterFor(path, options);
  const cause = await whyUnwritable(resolve(path), true);
  if (cause) throw new InputError(`Cannot write ${path}: ${cause}. Nothing was ordered. Check the path.`);
}

/** Folders that are missing will be made, so the nearest one that exists decides. */
async function whyUnwritable(path: string, isFile: boolean): Promise<string | undefined> {
  try {
    if ((await stat(path)).isDirectory() === isFile)
      return isFile ? 'it is a folder' : 'part of the path is not a folder';
    await access(path, constants.W_OK);
    return undefined;
  } catch (error) {
    const code = errorCode(error);
    const isMissing = (code === 'ENOENT' || code === 'ENOTDIR') && dirname(path) !== path;
    return isMissing ? whyUnwritable(dirname(path), false) : `the system refuses it (${code})`;
  }
}
