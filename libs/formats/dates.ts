const DATE =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(\.\d{1,9})?)?\s?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/;

/**
 * A date as `toISOString` writes it, from ISO 8601 with or without separators. One with no zone is taken as UTC.
 * Undefined for anything else, and for the years before 1970 that tools write for "never".
 */
export function readDate(text: string | undefined): string | undefined {
  const parts = text === undefined ? null : DATE.exec(text.trim());
  if (!parts || parts[1]! < '1970') return undefined;
  const [
    ,
    year,
    month,
    day,
    hour = '00',
    minute = '00',
    second = '00',
    fraction = '.',
    zone,
    zoneMinute = '00',
  ] = parts;
  const local = `${year}-${month}-${day}T${hour}:${minute}:${second}${fraction.padEnd(4, '0').slice(0, 4)}`;
  const time = Date.parse(zone ? `${local}${zone}:${zoneMinute}` : `${local}Z`);
  if (Number.isNaN(time)) return undefined;
  // Date.parse takes 31 February, and rolls it over.
  return zone || day! > '28' || hour === '24' ? new Date(time).toISOString() : `${local}Z`;
}

export function laterDate(first: string | undefined, second: string | undefined): string | undefined {
  return first === undefined || (second !== undefined && second > first) ? second : first;
}
