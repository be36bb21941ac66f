import { TokenizerMode } from 'parse5';

const names = (list: string) => new Set(list.split(' '));

/** Each ends a paragraph. As in a browser, any other element is inline. */
export const BLOCKS = names(
  'address article aside base basefont blockquote body caption center col colgroup datalist dd details dialog ' +
    'dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr ' +
    'html iframe legend li link listing main menu menuitem meta nav noembed noframes noscript ol optgroup option ' +
    'p param plaintext pre search section select summary table tbody td template textarea tfoot th thead title ' +
    'tr track ul xmp',
);

export const VOID = names(
  'area base basefont br col embed frame hr img input keygen link meta param source track wbr',
);

export const FORMATTING = names(
  'a abbr b big cite code del em font i ins kbd mark q s samp small span strike strong sub sup tt u var',
);

/** Their content is left alone, and stands where a word could. */
export const CODE = names('code kbd listing math pre samp tt var');

/** Their content is left alone, and is no part of a sentence. */
export const NOT_PROSE = names('iframe noembed noframes plaintext script style svg textarea xmp');

/** The elements of SVG and MathML that may hold HTML. In any other, an HTML tag ends the picture or formula. */
export const HTML_IN_FOREIGN = 'foreignobject desc title mi mo mn ms mtext annotation-xml'.split(' ');

/** A row of these with no words between them is a menu. So is a row of custom elements. */
export const ITEMS = names('a button label');

/** Inside these, a `<` starts no tag. */
export const TEXT_MODES = new Map([
  ['script', TokenizerMode.SCRIPT_DATA],
  ['plaintext', TokenizerMode.PLAINTEXT],
  ...['title', 'textarea'].map((name) => [name, TokenizerMode.RCDATA] as const),
  ...['style', 'xmp', 'iframe', 'noembed', 'noframes'].map((name) => [name, TokenizerMode.RAWTEXT] as const),
]);

interface ImpliedEnd {
  /** The start tag ends an open element of these names, */
  ends: string[];
  /** unless one of these has opened since. */
  unlessIn: string[];
}

const CELL = { ends: ['td', 'th'], unlessIn: ['table'] };
const DEFINITION = { ends: ['dt', 'dd'], unlessIn: ['dl'] };
const ROW_GROUP = { ends: ['thead', 'tbody', 'tfoot', 'caption', 'tr', 'td', 'th'], unlessIn: ['table'] };

export const IMPLIED_ENDS = new Map<string, ImpliedEnd>(
  Object.entries({
    a: { ends: ['a'], unlessIn: ['table'] },
    body: { ends: ['head'], unlessIn: [] },
    li: { ends: ['li'], unlessIn: ['ul', 'ol', 'menu'] },
    option: { ends: ['option'], unlessIn: [] },
    optgroup: { ends: ['option', 'optgroup'], unlessIn: [] },
    dt: DEFINITION,
    dd: DEFINITION,
    td: CELL,
    th: CELL,
    tr: { ends: ['tr', 'td', 'th', 'caption'], unlessIn: ['table'] },
    tbody: ROW_GROUP,
    tfoot: ROW_GROUP,
  }),
);

/** The blocks that a `<p>` can hold. Any other ends it. */
export const INSIDE_PARAGRAPH = names(
  'datalist iframe link meta noscript optgroup option param select template textarea title track',
);

const PROSE_ATTRIBUTES = names('alt aria-description aria-label aria-placeholder placeholder title');
const PROSE_META = /^(?:keywords|(?:og:|twitter:)?description|(?:og|twitter):(?:title|image:alt))$/i;

/** Whether a reader sees the attribute's value. `other` gives the element's other attributes. */
export function isProse(element: string, attribute: string, other: (name: string) => string): boolean {
  if (element === 'link' || element === 'style') return false;
  if (attribute === 'content')
    return element === 'meta' && PROSE_META.test(other('name') || other('property'));
  if (attribute === 'label') return ['option', 'optgroup', 'track'].includes(element);
  // A button with a name sends its value to the server.
  if (attribute === 'value')
    return element === 'input' && /^(?:submit|button|reset)$/i.test(other('type')) && !other('name');
  return PROSE_ATTRIBUTES.has(attribute);
}
