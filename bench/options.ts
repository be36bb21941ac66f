import { Command, InvalidArgumentError, Option } from 'commander';
import { join } from 'node:path';
import { demoExample } from '../libs/foundation/examples.js';
import type { Languages } from '../libs/foundation/pairs.js';
import { WORK_DIRECTORY } from './python.js';

const PARTS = ['train', 'batch', 'single'] as const;

export interface Options extends Languages {
  parts: (typeof PARTS)[number][];
  model: string;
  pairs?: string;
  test?: string;
  general?: string;
  generalTest?: string;
  trainSize: number;
  validationSize: number;
  testSize: number;
  generalSize: number;
  singleSize: number;
  searchSize: number;
  seeds: number;
  rounds: number;
  allBeams?: boolean;
  baseOnly?: boolean;
  python?: string;
  output: string;
}

export function parseOptions(): Options {
  return new Command('npm run bench --')
    .description('Times Attune beside CTranslate2 and PyTorch + PEFT, with quality beside each speed.')
    .addOption(new Option('--parts <parts...>', 'what to time').choices(PARTS).default(PARTS))
    .option('--model <id>', 'hub id or folder', demoExample.model)
    .option('--from <language>', 'source language', demoExample.from)
    .option('--to <language>', 'target language', demoExample.to)
    .option('--pairs <tsv>', "the domain's pairs (default: the demo's)")
    .option('--test <tsv>', "the domain's test pairs (default: the demo's, or split off --pairs)")
    .option('--general <tsv>', 'general pairs to mix into training (default: the shipped ones)')
    .option('--general-test <tsv>', 'general test pairs (default: the shipped ones)')
    .option('--train-size <n>', 'most training pairs', parseCount, 400)
    .option('--validation-size <n>', "pairs that pick Attune's checkpoint", parseCount, 40)
    .option('--test-size <n>', 'most domain test pairs', parseCount, 300)
    .option('--general-size <n>', 'most general test pairs', parseCount, 500)
    .option('--single-size <n>', 'most segments to translate one at a time', parseCount, 32)
    .option('--search-size <n>', "most segments for each try of CTranslate2's settings", parseCount, 128)
    .option('--seeds <n>', 'trainings on each side', parseCount, 3)
    .option('--rounds <n>', 'timings of each translation', parseCount, 2)
    .option('--all-beams', "also time CTranslate2's batches at beams 2 and 1")
    .option('--base-only', 'time no adapted version in batch and single')
    .option('--python <path>', 'a Python that has bench/requirements.txt (default: made in bench/.work)')
    .option('--output <json>', 'where to write the results', join(WORK_DIRECTORY, 'results.json'))
    .parse()
    .opts<Options>();
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}
