import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { decodeText } from '../libs/formats/decode.js';
import { memoryFile } from '../libs/formats/input-file.js';
import { writeOutput } from './files.js';
import { printJson, printNote } from './output/print.js';
import { formatCount } from './output/units.js';
import { printableText } from './translating-lines.js';
import type { TranslationJob } from './translation-job.js';

export async function translateDocument(job: TranslationJob): Promise<void> {
  const { session, options, choice, format, name, input } = job;
  const { output, json, encoding, unwrap } = options;
  const response = await session.api.translateDocument({ ...choice, name, format, encoding, unwrap }, input);
  session.progress.clear();
  if (json && output === undefined) return printJson(response);

  const { content, ...report } = response;
  const place = format === 'docx' ? 'Paragraph' : 'Line';
  for (const { line, message } of report.warnings) printNote(`${place} ${line}: ${message}`);
  if (report.skipped > 0) printNote(`Malformed units, left as they were: ${formatCount(report.skipped)}.`);
  else if (report.segments === 0) printNote(`${name} has no text that needs translating.`);
  const bytes = Buffer.from(content, 'base64');
  const isTerminal = output === undefined && process.stdout.isTTY;
  const shown = isTerminal
    ? printableText(await text(decodeText(memoryFile(name, bytes), report.encoding!)))
    : bytes;
  await writeOutput(output, Readable.from([shown]));
  if (json) printJson({ ...report, file: output });
}
