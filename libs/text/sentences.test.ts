import { expect, test } from 'vitest';
import { originalText } from './passage.js';
import { protect } from './protection.js';
import { splitSentences } from './sentences.js';

test.each([
  ['en', 'The valve is shut. |Dr. Novak checks it at 9 a.m. daily. |Call us if it leaks.'],
  ['en', 'J. R. Smith left the U.S. Navy in Jan. 2020, e.g. No. 5. |He was 40.'],
  ['en', 'Bring pens, ink, etc. |The rest is here.  |"Why?" she asked. |(Nobody knew.) |Good!'],
  ['en', '1. Open version 3.5 of example.org... and wait.'],
  ['en', 'thanks for waiting. |are you there? |great'],
  ['en', 'Run `echo Done. Next` now. |<b>Stop.</b> |{name} is next.<br>|So on'],
  ['en', 'First name\r\n|Postcode\n\n\t|Country\u2028|Town'],
  ['de', 'Am 3. Mai kommt z. B. Herr Kurz bzw. Frau Lang. |Sie sagt: „Gut.“ |Es sind 12. |Das reicht.'],
  ['fr', 'M. Petit dit : « Oui. » |Vraiment ? |Cf. Annexe 2.'],
  ['zh', '好了吗？|请关上门。|谢谢'],
  ['ar', 'هل أنت هنا؟ |افتح النافذة.'],
])('%s: %s', (language, marked) => {
  const passage = protect(marked.replaceAll('|', ''), () => true);
  expect(splitSentences(passage, language).map(originalText).join('|')).toBe(marked);
});
