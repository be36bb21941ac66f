import { parentPort } from 'node:worker_threads';
import { toFault } from '../../libs/contracts/faults.js';
import { Picker } from './picker.js';
import { callPicker, type Answer, type Call } from './picking.js';

const picker = new Picker();
parentPort!.on('message', (call: Call) => {
  let answer: Answer;
  try {
    answer = { result: callPicker(picker, call) };
  } catch (error) {
    answer = { fault: toFault(error) };
  }
  parentPort!.postMessage(answer);
});
