// Reads the TMX file that is its argument, as a process of its own, and prints how many pairs it has.
import { localFile } from '../libs/formats/input-file.js';
import { readRows } from '../libs/formats/read.js';

let pairs = 0;
for await (const rows of readRows([localFile(process.argv[2]!)], { shape: 'pairs' })) {
  for (const { source, target } of rows) if (source && target) pairs++;
}
console.log(JSON.stringify({ pairs }));
