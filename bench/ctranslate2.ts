import { join } from 'node:path';
import { primaryLanguage } from '../libs/foundation/pairs.js';
import { sentenceStarts } from '../libs/text/sentences.js';
import { BEAM, type Contest, type Contestant, type Mode, note, type TimedTranslation } from './contest.js';
import { withPeakMemory } from './memory.js';
import { PythonProcess } from './python.js';

const SCRIPT = 'ctranslate2_peer.py';
const SINGLE_SEARCH_SIZE = 6;
const BATCH_SIZES = [8, 16, 32, 64];

/** By default CTranslate2 uses MKL on Intel processors only, though it can be the faster library on others. */
const LIBRARIES = { default: {}, MKL: { CT2_USE_MKL: '1' }, oneDNN: { CT2_USE_MKL: '0' } };

export interface Setting {
  /** inter_threads */
  workers: number;
  /** intra_threads */
  threads: number;
  /** max_batch_size, in sentences. */
  batch: number;
  library: keyof typeof LIBRARIES;
}

export async function ctranslate2Versions(python: string): Promise<Record<string, string>> {
  const peer = new PythonProcess(python, SCRIPT);
  return peer.call<Record<string, string>>('versions').finally(() => peer.close());
}

/** It gets text that Attune's splitter has cut into sentences, outside its time. */
export async function openCtranslate2(
  contest: Contest,
  directory: string,
  setting: Setting,
): Promise<Contestant> {
  const { library, ...layout } = setting;
  const peer = new PythonProcess(contest.python, SCRIPT, LIBRARIES[library]);
  const tokenizer = join(contest.model.directory, 'tokenizer.json');
  await peer.call('load', { directory, tokenizer, prefix: contest.prefix, ...layout });
  return {
    async translate(texts, mode, beam) {
      const segments = texts.map((text) => sentencesOf(text, primaryLanguage(contest.options.from)));
      const requests = mode === 'batch' ? [segments.flat()] : segments;
      const answer = await withPeakMemory(
        () => [peer.pid],
        () => peer.call<TimedTranslation>('translate', { requests, beam }),
      );
      const translations = segments.map(({ length }) => answer.translations.splice(0, length).join(' '));
      return { ...answer, translations };
    },
    close: () => peer.close(),
  };
}

function sentencesOf(text: string, language: string): string[] {
  const starts = sentenceStarts(text, language);
  return [0, ...starts].map((start, index) => text.slice(start, starts[index]).trim()).filter(Boolean);
}

/** Varies one thing at a time and keeps the fastest: the matrix library, then the threads, then the batch size. */
export async function fastestSetting(contest: Contest, directory: string, mode: Mode): Promise<Setting> {
  const { cores, data } = contest;
  const isBatch = mode === 'batch';
  const texts = isBatch ? data.practice : data.practice.slice(0, SINGLE_SEARCH_SIZE);
  const threadCounts = [...new Set([1, 2, 4, 8, cores])].filter((threads) => threads <= cores);
  const layouts = threadCounts.map((threads) => ({
    threads,
    workers: isBatch ? Math.floor(cores / threads) : 1,
  }));
  const timings = new Map<string, number>();
  const fastest = async (from: Setting, changes: Partial<Setting>[], sample: string[]): Promise<Setting> => {
    let best = { setting: from, seconds: Infinity };
    for (const setting of changes.map((change) => ({ ...from, ...change }))) {
      const trial = `${mode} of ${sample.length}, ${describeSetting(setting, mode)}`;
      const seconds = timings.get(trial) ?? (await timeSetting(contest, directory, setting, mode, sample));
      if (!timings.has(trial)) note(`Searching CTranslate2's settings: ${trial}: ${seconds.toFixed(2)} s`);
      timings.set(trial, seconds);
      if (seconds < best.seconds) best = { setting, seconds };
    }
    return best.setting;
  };

  let setting: Setting = { ...layouts[0]!, batch: 16, library: 'default' };
  if (process.arch === 'x64') {
    // The wrong library can be eight times as slow, so this step gets little text.
    setting = await fastest(
      setting,
      [{ library: 'oneDNN' }, { library: 'MKL' }],
      texts.slice(0, isBatch ? 8 : 1),
    );
  }
  setting = await fastest(setting, layouts, texts);
  return isBatch
    ? fastest(
        setting,
        BATCH_SIZES.map((batch) => ({ batch })),
        texts,
      )
    : setting;
}

async function timeSetting(
  contest: Contest,
  directory: string,
  setting: Setting,
  mode: Mode,
  texts: string[],
): Promise<number> {
  const peer = await openCtranslate2(contest, directory, setting);
  await peer.translate(texts.slice(0, 1), mode, 1);
  const { seconds } = await peer.translate(texts, mode, BEAM).finally(() => peer.close());
  return seconds;
}

export function describeSetting({ workers, threads, batch, library }: Setting, mode: Mode): string {
  return `${workers} x ${threads} threads, ${mode === 'batch' ? `batches of ${batch}, ` : ''}${library}`;
}
