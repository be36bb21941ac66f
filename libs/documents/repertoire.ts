/**
 * Whether an encoding, taken at its word, can hold a text. A decoder reads ISO-8859-1 and ASCII as windows-1252,
 * but the tools that get the file back do not.
 */
export async function repertoireOf(encoding = 'utf-8'): Promise<(text: string) => boolean> {
  if (/^utf/i.test(encoding)) return () => true;
  if (/ascii/i.test(encoding)) return (text) => !/\P{ASCII}/u.test(text);
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(encoding)) return () => true;
  const isIso = /8859|latin/i.test(encoding);
  return (text) => {
    const bytes = iconv.encode(text, encoding);
    // Windows puts letters where ISO 8859 has control codes.
    return (
      iconv.decode(bytes, encoding) === text && !(isIso && bytes.some((byte) => byte >= 0x80 && byte < 0xa0))
    );
  };
}
