import { parentPort } from 'node:worker_threads';
import { Inspector, type Batch } from './inspector.js';

const inspector = new Inspector();
parentPort!.on('message', (batch: Batch) => parentPort!.postMessage(inspector.inspect(batch)));
