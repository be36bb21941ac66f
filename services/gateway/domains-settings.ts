import { resolveSettings, type OwnSettings, type SettingsChange } from '../../libs/contracts/domains.js';
import { InputError } from '../../libs/foundation/errors.js';

type Hosted = NonNullable<OwnSettings['prices']>['hosted'];

const MAX_ENGINES = 50;

export function changeSettings(own: OwnSettings, change: SettingsChange): OwnSettings {
  const given = change.prices?.hosted;
  const hosted = given === undefined ? own.prices?.hosted : given && changeHosted(own, given);
  return withoutUnset({
    ...own,
    ...change,
    prices: withoutUnset({ ...own.prices, ...change.prices, hosted }),
  });
}

function changeHosted(
  own: OwnSettings,
  change: NonNullable<NonNullable<SettingsChange['prices']>['hosted']>,
): Hosted {
  const listed = new Map(Object.entries(resolveSettings(own).prices.hosted));
  const defaults = resolveSettings({}).prices.hosted;
  const hosted = new Map(Object.entries(own.prices?.hosted ?? {}));
  for (const [name, engine] of Object.entries(change)) {
    if (engine) {
      const perTrainingHour = engine.perTrainingHour ?? listed.get(name)?.perTrainingHour ?? 0;
      hosted.set(name, { ...engine, perTrainingHour });
    } else if (Object.hasOwn(defaults, name)) hosted.set(name, null);
    else if (!hosted.delete(name)) {
      const names = [...listed.keys()].join(', ') || 'none';
      throw new InputError(`No hosted engine is named ${JSON.stringify(name)}. The list has: ${names}.`);
    }
  }
  if (hosted.size > MAX_ENGINES)
    throw new InputError(`A domain lists at most ${MAX_ENGINES} hosted engines. Remove some.`);
  return Object.fromEntries(hosted);
}

/** A group that has nothing left in it is unset too. */
function withoutUnset<Fields extends object>(fields: Fields) {
  const isSet = (value: unknown) =>
    value !== null && value !== undefined && (typeof value !== 'object' || Object.keys(value).length > 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isSet(value))) as {
    [Name in keyof Fields]?: NonNullable<Fields[Name]>;
  };
}
