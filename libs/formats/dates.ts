const DATE =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(\.\d{1,9})?)?\s?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/;
/** Needs no calendar to be checked, which saves a tenth of the time of reading a memory. */
const PLAIN_TMX_DATE = /^20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3])[0-5]\d[0-5]\dZ$/;

/**
 * A date as `toISOString` writes it, from ISO 8601 with or without separators. One with no zone is taken as UTC.
 * Undefined for anything else, and for the years before 1970 that tools write for "never".
 */
export function readDate(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  if (PLAIN_TMX_DATE.test(text)) {
    const day = `${text.slice(0, 4)}-${text.slice(4, 6)}-${text.slice(6, 8)}`;
    return `${day}T${text.slice(9, 11)}:${text.slice(11, 13)}:${text.slice(13, 15)}.000Z`;
  }
  const parts = DATE.exec(text.trim());
  if (!parts) return undefined;
  const [
    ,
    year,
    month,
    day,
    hour = '00',
    minute = '00',
    second = '00',
    fraction = '',
    zone,
    zoneMinute = '00',
  ] = parts;
  const offset = zone ? `${zone}:${zoneMinute}` : 'Z';
  const time = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${fraction}${offset}`);
  return time >= 0 && time < Date.UTC(10_000, 0) ? new Date(time).toISOString() : undefined;
}

export function laterDate(first: string | undefined, second: string | undefined): string | undefined {
  return first === undefined || (second !== undefined && second > first) ? second : first;
}
