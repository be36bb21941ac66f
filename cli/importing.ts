import { createReadStream } from 'node:fs';
import type { DropReason, ImportRequest, ImportResult } from '../libs/contracts/corpora.js';
import type { Role } from '../libs/contracts/roles.js';
import { checkReadable } from './files.js';
import { printable } from './output/printable.js';
import { formatCount } from './output/units.js';
import type { Session } from './session.js';

export interface InputFile {
  path: string;
  role: Role;
}

const DROP_REASONS: Record<DropReason, string> = {
  empty: 'with an empty side',
  duplicate: 'duplicate',
  alreadyImported: 'imported before',
  heldOut: 'too like a test or validation segment',
  alreadyTrainedOn: 'already trained on',
};

export async function checkFiles(files: readonly InputFile[]): Promise<void> {
  for (const { path } of files) await checkReadable(path);
}

export async function importFiles(
  { api, progress, signal }: Session,
  files: readonly InputFile[],
  request: Omit<ImportRequest, 'files'>,
): Promise<ImportResult> {
  const uploaded: ImportRequest['files'] = [];
  for (const { path, role } of files) {
    uploaded.push({ name: path, role, upload: await api.upload(createReadStream(path, { signal })) });
  }
  const result = await api.operate<ImportResult>('/v1/imports', { ...request, files: uploaded });
  progress.clear();
  return result;
}

export function describeImport({ domain, from, to, files, withheld, totals }: ImportResult): string {
  const lines = files.map(({ name, role, read, kept, dropped }) => {
    const reasons = Object.entries(dropped).map(
      ([reason, count]) => `${formatCount(count)} ${DROP_REASONS[reason as DropReason]}`,
    );
    const rest = reasons.length > 0 ? `; dropped ${reasons.join(', ')}` : '';
    return `${printable(name)} (${role}): read ${formatCount(read)}, kept ${formatCount(kept)}${rest}.`;
  });
  if (withheld > 0)
    lines.push(`Withheld from training, as too like a new test segment: ${formatCount(withheld)}.`);
  const held = [
    `${formatCount(totals.pairs)} pairs to train on`,
    `${formatCount(totals.validation)} to validate on`,
    `${formatCount(totals.test)} to test on`,
    ...(totals.general > 0 ? [`${formatCount(totals.general)} general`] : []),
    ...(totals['general-test'] > 0 ? [`${formatCount(totals['general-test'])} general to test on`] : []),
  ];
  return [...lines, `${domain} (${from} to ${to}) has ${held.join(', ')}.`].join('\n');
}
