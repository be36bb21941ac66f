import { z } from 'zod';

/** Text that a request brings for the database to keep, which must hold it unchanged. */
export function storedTextSchema(maxCharacters: number) {
  return z
    .string()
    .max(maxCharacters, { error: `it is over the limit of ${maxCharacters} characters`, abort: true })
    .regex(/[^\s\p{Cf}]/u, 'it is empty')
    .refine(
      (text) => !text.includes('\0') && !/\p{Surrogate}/u.test(text),
      'it holds NUL or half of a surrogate pair',
    );
}
