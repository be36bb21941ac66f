import type { Guide } from '../../libs/compute/jobs.js';
import type { SearchRequest } from '../../libs/decoding/hypothesis.js';
import { resolveModel } from '../../libs/models/hub/resolve.js';
import { openTokenizer } from '../../libs/models/tokenizer.js';
import { Translator } from '../../libs/translation/translator.js';

export const tokenizer = await openTokenizer(await resolveModel('google-t5/t5-small'), {
  from: 'en',
  to: 'de',
});

/** A translator whose model is `rewrite`, which loops by returning undefined. */
export function scripted(
  rewrite: (text: string, request: SearchRequest) => string | undefined,
  attention: (text: string, place: number) => number = () => 1,
) {
  const seen: string[] = [];
  const translator = new Translator(tokenizer, {
    force: async ({ source, target }) => ({
      likelihoods: new Float32Array(target.length).fill(0.5),
      attention: () => new Float32Array(source.length).fill(1),
    }),
    async search(request) {
      const [text = ''] = await tokenizer.decode([request.source.slice(tokenizer.sourceOverhead - 1)]);
      seen.push(text);
      const output = rewrite(text, request);
      const [tokens] = await tokenizer.encodeTargets([output ?? 'la la la']);
      return {
        tokens: tokens!.slice(0, -1),
        meanLogProbability: Math.log(0.5),
        ended: output !== undefined,
        coverage: Float32Array.from(request.source, (_, place) => attention(text, place)),
      };
    },
  });
  const one = async (text: string, guide?: Partial<Guide>) =>
    (await translator.translate([text], { guides: [{ terms: [], matches: [], ...guide }] }))[0]!;
  return { translator, seen, one };
}
