import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { errorMessage, InputError } from '../libs/foundation/errors.js';
import { writeFileAtomically } from '../libs/foundation/atomic-file.js';
import { demoExample } from '../libs/foundation/examples.js';
import { attuneVersion } from '../libs/foundation/installation.js';
import { remembered } from '../libs/foundation/remembered.js';
import { taskPrefix } from '../libs/models/directions.js';
import { resolveModel } from '../libs/models/hub/resolve.js';
import { trainAttune } from './attune.js';
import { type Contest, type Mode, note } from './contest.js';
import { ctranslate2Versions, fastestSetting, type Setting } from './ctranslate2.js';
import { loadData } from './data.js';
import { parseOptions } from './options.js';
import { Peft } from './peft.js';
import { ownPython, WORK_DIRECTORY } from './python.js';
import { describeHardware, formatReport, type Results } from './report.js';
import { timeTraining, type TrainingResult } from './training.js';
import { type Subject, timeTranslation, type TranslationResult } from './translation.js';

async function main(): Promise<void> {
  const options = parseOptions();
  const data = await loadData(options);
  const model = await resolveModel(options.model);
  const prefix = await taskPrefix(model, options);
  await mkdir(WORK_DIRECTORY, { recursive: true });
  const python = options.python ?? ownPython();
  const peerVersions = await ctranslate2Versions(python);
  const scratch = await mkdtemp(join(WORK_DIRECTORY, 'run-'));
  const contest: Contest = { options, data, model, prefix, python, scratch, cores: availableParallelism() };
  const peft = await Peft.start(contest);
  try {
    const results: Results = {
      hardware: describeHardware(contest.cores),
      versions: { Attune: attuneVersion, Node: process.versions.node, ...peerVersions, ...peft.versions },
      model: `${model.id}@${model.revision.slice(0, 7)}`,
      data: {
        pairs: basename(options.pairs ?? demoExample.pairsPath),
        from: options.from,
        to: options.to,
        trainingPairs: data.training.length,
        testPairs: data.test.length,
      },
      ...(await runParts(contest, peft)),
    };
    console.log(formatReport(results));
    await writeFileAtomically(options.output, `${JSON.stringify(results, null, 2)}\n`);
    note(`Wrote ${options.output}`);
  } finally {
    await peft.close();
    await rm(scratch, { recursive: true });
  }
}

async function runParts(contest: Contest, peft: Peft): Promise<Pick<Results, 'training' | 'translation'>> {
  const { options, data } = contest;
  const base = await peft.baseModel();
  const settings = new Map<Mode, Promise<Setting>>();
  const settingFor = (mode: Mode) => remembered(settings, mode, () => fastestSetting(contest, base, mode));
  const training = options.parts.includes('train')
    ? await timeTraining(contest, peft, await settingFor('batch'))
    : undefined;

  const modes = options.parts.filter((part) => part !== 'train');
  const subjects: Subject[] = [{ name: 'base', ctranslate2Directory: base, pairs: data.generalTest }];
  if (modes.length > 0 && !options.baseOnly) subjects.push(await adaptedSubject(contest, peft, training));
  const translation: TranslationResult[] = [];
  for (const mode of modes) {
    for (const subject of subjects) {
      translation.push(await timeTranslation(contest, subject, mode, await settingFor(mode)));
    }
  }
  return { training, translation };
}

/** Each side's adapter from the first seed. */
async function adaptedSubject(contest: Contest, peft: Peft, training?: TrainingResult): Promise<Subject> {
  const { adapterPath } = training?.runs[0]?.attune ?? (await trainAttune(contest, contest.data.training, 1));
  return {
    name: 'adapted',
    adapterPath,
    ctranslate2Directory: await peft.adaptedModel(1),
    pairs: contest.data.test,
  };
}

try {
  await main();
} catch (error) {
  note(errorMessage(error));
  // A peer that is still running would keep this process alive; it ends when its input closes.
  process.exit(error instanceof InputError ? 2 : 1);
}
