/** `&Open`, `E&xit`, `Save _As`: the mark of a menu's access key. `R&D` and `user_name` have none. */
const ACCELERATOR =
  /(?<![\p{L}\p{N}])[&_](?=\p{Lu}\p{Ll})|(?<=\p{L})&(?=\p{Ll}+(?![;=\p{L}]))|(?<=(?<!\p{L})\p{Lu}\p{Ll}?)_(?=\p{Ll})/u;
const LONGEST_LABEL = 80;

/** A label without its access key's mark, and a way to put that into its translation. */
export function takeAccelerator(
  text: string,
): { label: string; restore: (translation: string) => string } | undefined {
  const found = text.length <= LONGEST_LABEL && !/[/<{%]/.test(text) ? ACCELERATOR.exec(text) : null;
  if (!found || text.split(found[0]).length > 2) return undefined;
  const [mark, key] = [found[0], text.charAt(found.index + 1)];
  return {
    label: text.replace(mark, ''),
    restore(translation) {
      const choices = [`(?<!\\p{L})${key}`, key, '\\p{L}'].map((letter) =>
        translation.search(new RegExp(letter, 'iu')),
      );
      const place = choices.find((choice) => choice >= 0) ?? 0;
      return translation.slice(0, place) + mark + translation.slice(place);
    },
  };
}
