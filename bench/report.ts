import { readFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { meanOf } from '../libs/scoring/moments.js';
import type { Quality, Timing } from './contest.js';
import { describeSetting } from './ctranslate2.js';
import type { Scores, TrainingResult } from './training.js';
import type { TranslationResult } from './translation.js';

export interface Results {
  hardware: string;
  versions: Record<string, string>;
  model: string;
  data: { pairs: string; from: string; to: string; trainingPairs: number; testPairs: number };
  training?: TrainingResult;
  translation: TranslationResult[];
}

export function describeHardware(cores: number): string {
  const flags = process.platform === 'linux' ? readFileSync('/proc/cpuinfo', 'utf8').split(/\s+/) : [];
  const extensions = ['avx2', 'avx_vnni', 'avx512_vnni', 'avx512_bf16', 'amx_int8', 'asimddp', 'i8mm'];
  return [
    cpus()[0]?.model.trim(),
    `${cores} cores`,
    ...extensions.filter((extension) => flags.includes(extension)),
    `${(totalmem() / 1e9).toFixed(0)} GB`,
    `${process.platform} ${process.arch}`,
  ].join(', ');
}

export function formatReport({ hardware, versions, model, data, training, translation }: Results): string {
  const software = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
  return [
    `${hardware}. ${software.join(', ')}.`,
    `${model}, ${data.from} to ${data.to}; ${data.trainingPairs} training and ${data.testPairs} test pairs of ${data.pairs}.`,
    ...(training ? trainingSection(training) : []),
    ...(translation.length > 0 ? translationSection(translation) : []),
  ].join('\n\n');
}

function trainingSection({ runs, generalPairs }: TrainingResult): string[] {
  const ours = runs.map(({ attune }) => attune);
  const theirs = runs.map(({ peft }) => peft);
  const row = (trainer: string, timings: (Timing & Scores)[]) => [
    trainer,
    formatSeconds(timings),
    formatSpeed(timings, theirs),
    formatQuality(timings.map(({ domain }) => domain)),
    formatQuality(timings.map(({ general }) => general)),
    formatMemory(timings),
  ];
  const start = meanOf(ours.map(({ secondsBeforeFirstStep }) => secondsBeforeFirstStep));
  return [
    table(
      ['Trainer', 'Seconds', 'Speed', 'Domain BLEU / chrF', 'General BLEU / chrF', 'Peak MB'],
      [row('Attune', ours), row(`PyTorch + PEFT, ${theirs[0]!.precision}`, theirs)],
    ),
    `Means over seeds (${runs.length}), with ${generalPairs} general test pairs. Attune's time includes validation, ` +
      `and ${start.toFixed(1)} s to start its process, load and tokenise; PEFT's leaves loading out.`,
  ];
}

function translationSection(results: TranslationResult[]): string[] {
  const rows = results.flatMap(({ mode, model, segments, sourceWords, setting, entries }) =>
    entries.map((entry) => [
      `${mode}, ${model}, ${segments} segments`,
      entry.engine === 'Attune' ? entry.engine : `${entry.engine} (${describeSetting(setting, mode)})`,
      String(entry.beam),
      formatSeconds(entry.rounds),
      (sourceWords / meanSeconds(entry.rounds)).toFixed(0),
      formatSpeed(entry.rounds, entries[1]!.rounds),
      formatQuality([entry]),
      formatMemory(entry.rounds),
    ]),
  );
  return [
    table(['Work', 'Engine', 'Beam', 'Seconds', 'Words/s', 'Speed', 'BLEU / chrF', 'Peak MB'], rows),
    'The base model translates the general test, and each side runs its own adapter on the domain test. Both get the ' +
      'same sentences, but only Attune carries placeholders and unknown characters through, which counts in its scores.',
  ];
}

export function table(titles: string[], rows: string[][]): string {
  return [titles, titles.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function meanSeconds(timings: Timing[]): number {
  return meanOf(timings.map(({ seconds }) => seconds));
}

export function formatSeconds(timings: Timing[]): string {
  const all = timings.map(({ seconds }) => seconds);
  const range = all.length > 1 ? ` (${Math.min(...all).toFixed(1)} to ${Math.max(...all).toFixed(1)})` : '';
  return meanOf(all).toFixed(1) + range;
}

export function formatSpeed(timings: Timing[], peer: Timing[]): string {
  return `${(meanSeconds(peer) / meanSeconds(timings)).toFixed(2)}x`;
}

function formatQuality(scores: Quality[]): string {
  return `${meanOf(scores.map(({ bleu }) => bleu)).toFixed(2)} / ${meanOf(scores.map(({ chrf }) => chrf)).toFixed(2)}`;
}

export function formatMemory(timings: Timing[]): string {
  const peak = Math.max(...timings.map(({ peakBytes = 0 }) => peakBytes));
  return peak > 0 ? (peak / 1e6).toFixed(0) : 'not measured';
}
