import { expect, it } from 'vitest';
import { outcomes, unitsIn } from '../../../test/support/exchange.js';
import { readTbx } from './read.js';

const TERMS = [
  { language: 'en', text: 'safety valve' },
  { language: 'de', text: 'Sicherheitsventil', status: 'preferred' },
  { language: 'de', text: 'Notventil', status: 'forbidden' },
];

it.each([
  [
    'TBX 2',
    `<martif xml:lang="en"><text><body><termEntry id="c1">
      <langSet xml:lang="de">
        <tig><term>Sicherheits<hi>ventil</hi></term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
        <ntig><termGrp><term>Notventil</term>
          <termNoteGrp><termNote type="normativeAuthorization">supersededTerm</termNote></termNoteGrp></termGrp></ntig>
      </langSet>
      <langSet xml:lang="en"><tig><term>safety
        valve</term></tig></langSet>
    </termEntry></body></text></martif>`,
  ],
  [
    'TBX 3 in DCT style',
    `<tbx style="dct" xml:lang="en"><text><body><conceptEntry id="c1">
      <langSec xml:lang="en"><termSec><term>safety valve</term></termSec></langSec>
      <langSec xml:lang="de">
        <termSec><term>Sicherheitsventil</term><min:usageStatus>preferred</min:usageStatus></termSec>
        <termSec><term>Notventil</term><min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus></termSec>
      </langSec>
    </conceptEntry></body></text></tbx>`,
  ],
  [
    "MultiTerm's XML",
    `<mtf><conceptGrp><concept>c1</concept>
      <languageGrp><language type="English" lang="en"/><termGrp><term>safety valve</term></termGrp></languageGrp>
      <languageGrp><language type="German" lang="de"/>
        <termGrp><term>Sicherheitsventil</term><descripGrp><descrip type="Status">Preferred</descrip></descripGrp></termGrp>
        <termGrp><term>Notventil</term><descripGrp><descrip type="Status">Not recommended</descrip></descripGrp></termGrp>
      </languageGrp>
    </conceptGrp></mtf>`,
  ],
])('reads the synonyms and statuses of %s', async (_, content) => {
  expect(await unitsIn(readTbx, content, { shape: 'terms' })).toEqual([
    { line: 1, id: 'c1', variants: TERMS },
  ]);
});

it('skips an entry with no term or no language', async () => {
  const section = (attributes: string) => `<langSet ${attributes}><tig><term>valve</term></tig></langSet>`;
  const entries = ['', section(''), section('xml:lang="en"')].map(
    (inner) => `<termEntry>${inner}</termEntry>`,
  );
  const units = await unitsIn(readTbx, `<martif>${entries.join('')}</martif>`);
  expect(outcomes(units)).toEqual(['malformed', 'malformed', ['valve']]);
});

it('puts the best term first where a pair is wanted', async () => {
  const tig = (term: string, status: string) =>
    `<tig><term>${term}</term><termNote type="usageStatus">${status}</termNote></tig>`;
  const [unit] = await unitsIn(
    readTbx,
    `<martif><termEntry><langSet xml:lang="en">${tig('valve', '')}</langSet>` +
      `<langSet xml:lang="de">${tig('Hahn', 'deprecated')}${tig('Ventil', 'preferred')}</langSet></termEntry></martif>`,
  );
  expect(unit!.variants.map(({ text }) => text)).toEqual(['valve', 'Ventil', 'Hahn']);
});
