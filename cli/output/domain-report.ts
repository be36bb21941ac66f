import type { DomainView } from '../../libs/contracts/domains.js';
import { dollars, formatPrice } from '../../libs/foundation/money.js';
import { SETTINGS, type Setting } from '../domain-settings.js';
import { formatTable, right } from './table.js';
import { formatCount } from './units.js';

export function formatDomains(domains: readonly DomainView[]): string {
  const columns = [
    { title: 'Domain' },
    { title: 'Direction' },
    ...['Live', 'New pairs', 'Spent', 'On order', 'Budget left'].map(right),
  ];
  const rows = domains.flatMap(({ name, directions, settings: { autoTrainPairs }, micros }) => {
    const money = [micros.words + micros.compute, micros.onOrder, micros.left].map((amount) =>
      amount === null ? 'no cap' : dollars(amount),
    );
    return directions.map(({ from, to, liveVersion, newPairs }, index) => [
      index === 0 ? name : '',
      `${from} to ${to}`,
      liveVersion === 0 ? 'base' : String(liveVersion),
      formatCount(newPairs) + (autoTrainPairs === null ? '' : ` of ${formatCount(autoTrainPairs)}`),
      ...(index === 0 ? money : []),
    ]);
  });
  const notes = domains.flatMap(notesOn).join('\n');
  return [formatTable(columns, rows), notes].filter(Boolean).join('\n\n');
}

export function formatDomain(domain: DomainView): string {
  const settings = SETTINGS.map((setting) => settingRow(setting, domain));
  const engines = Object.entries(domain.settings.prices.hosted).map(([name, engine]) => [
    name,
    formatPrice(engine.perMillionCharacters),
    formatPrice(engine.perTrainingHour),
    Object.hasOwn(domain.own.prices?.hosted ?? {}, name) ? '' : 'default',
  ]);
  const sections = [
    formatDomains([domain]),
    formatTable([{ title: 'Setting' }, right('Value'), { title: '' }, { title: 'Meaning' }], settings),
    engines.length > 0 &&
      formatTable(
        [{ title: 'Hosted engine' }, right('Million characters'), right('Training hour'), { title: '' }],
        engines,
      ),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function settingRow(setting: Setting, { settings, own }: DomainView): string[] {
  const [value, set] =
    'price' in setting
      ? [settings.prices[setting.price], own.prices?.[setting.price]]
      : [settings[setting.field], own[setting.field]];
  const { option, unit, help } = setting;
  const text = value === null ? 'none' : unit === 'dollars' ? formatPrice(value) : `${value} ${unit}`;
  return [option, text, set === undefined ? 'default' : '', help];
}

function notesOn({ name, directions, settings, micros: { left } }: DomainView): string[] {
  const notes = directions
    .filter(({ round }) => round !== null)
    .map(
      ({ from, to }) =>
        `An automatic round of ${name} has not finished. To see it through: ` +
        `attune train --domain ${name} --from ${from} --to ${to}`,
    );
  if (left !== null && left < 0) {
    notes.push(
      `${name} has spent and ordered ${dollars(-left)} more than its budget of ` +
        `${formatPrice(settings.budget!)}, so no new order is taken. Open orders stand until you cancel them: ` +
        `attune orders --domain ${name}`,
    );
  }
  return notes;
}
