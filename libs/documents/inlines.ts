import { OpenNames } from './open-names.js';

/** One piece of a paragraph, in any format. */
export interface Inline {
  /**
   * A `word` is code that stands where a word could; an `aside` (an image, a comment, a note's number) has no
   * part in the grammar; a `break` ends a segment.
   */
  kind: 'text' | 'open' | 'close' | 'word' | 'aside' | 'break';
  /** Of a `text`, decoded. Whitespace that should stay outside the segment is a `text` of its own. */
  text?: string;
  /** What pairs an `open` with its `close`. */
  name?: string;
  /** Of a pair, such as a link, that can be one item of a menu as well as part of a sentence. */
  isItem?: boolean;
  /** Of an `open` that is a placeholder unless it is closed, as `<password>` is. */
  mayBeWord?: boolean;
}

/** Neighbouring inlines that the model sees as one text or one marker. */
export interface Group {
  kind: Exclude<Inline['kind'], 'break'>;
  /** Indexes of the inlines; `to` is exclusive. The made-up half of a pair has none. */
  from: number;
  to: number;
  /** Empty but for a `text`. */
  text: string;
  partner?: Group;
  /** Holds a tag whose other half is missing or in another segment. */
  isUnpaired?: boolean;
  /** Code that has swallowed whitespace, as `<b> </b>` has. */
  holdsSpace?: boolean;
}

/**
 * The inlines of one segment in as few groups as will do, without the whitespace and markup round its words.
 * Each step takes linear time, however deep the nesting.
 */
export function foldCodes(inlines: readonly Inline[], from: number, to: number): Group[] {
  return foldNestedPairs(joinNeighbours(peel(foldEmptyPairs(pair(inlines, from, to)))));
}

/** A tag without its other half gets a made-up one, at the edge of the words that it covers. */
function pair(inlines: readonly Inline[], from: number, to: number): Group[] {
  const groups: Group[] = [];
  const madeUpOpens: Group[] = [];
  const unclosed = new OpenNames<Group>();
  const abandon = (open: Group, at: number) => {
    if (inlines[open.from]!.mayBeWord) open.kind = 'word';
    else groups.push(madeUpHalf(open, at));
  };
  for (let index = from; index < to; index++) {
    const { kind, text = '', name = '' } = inlines[index]!;
    const group: Group = { kind: kind as Group['kind'], from: index, to: index + 1, text };
    if (kind === 'open') unclosed.push(name, group);
    else if (kind === 'close' && unclosed.has(name)) {
      const closed = unclosed.popThrough(name);
      group.partner = closed.pop()!;
      group.partner.partner = group;
      for (const open of closed) abandon(open, index);
    } else if (kind === 'close') {
      if (unclosed.depth === 0) madeUpOpens.push(madeUpHalf(group, from));
      else Object.assign(group, { kind: 'aside', isUnpaired: true });
    }
    groups.push(group);
  }
  for (const open of unclosed.popTo(0)) abandon(open, to);
  return madeUpOpens.reverse().concat(groups);
}

function madeUpHalf(tag: Group, at: number): Group {
  tag.isUnpaired = true;
  tag.partner = { kind: tag.kind === 'open' ? 'close' : 'open', from: at, to: at, text: '', partner: tag };
  return tag.partner;
}

/** A pair with no text inside is one piece of code. */
function foldEmptyPairs(groups: Group[]): Group[] {
  const folded: Group[] = [];
  const openedAt = new Map<Group | undefined, number>();
  let lastText = -1;
  for (const group of groups) {
    if (group.kind === 'open') openedAt.set(group, folded.length);
    if (group.text.trim() !== '') lastText = folded.length;
    folded.push(group);
    const start = group.kind === 'close' ? openedAt.get(group.partner)! : -1;
    if (start <= lastText) continue;
    const inside = folded.splice(start);
    folded.push({
      kind: inside.some(({ kind }) => kind === 'word') ? 'word' : 'aside',
      from: inside[0]!.from,
      to: group.to,
      text: '',
      isUnpaired: inside.some(({ isUnpaired }) => isUnpaired),
      holdsSpace: inside.some(({ text, holdsSpace }) => holdsSpace || text !== ''),
    });
  }
  return folded;
}

function peel(groups: Group[]): Group[] {
  const isOuter = ({ kind, text }: Group) => kind === 'aside' || (kind === 'text' && text.trim() === '');
  let [first, last] = [0, groups.length - 1];
  for (;;) {
    if (isOuter(groups[first]!)) first++;
    else if (isOuter(groups[last]!)) last--;
    else if (groups[first]!.partner === groups[last]) [first, last] = [first + 1, last - 1];
    else return groups.slice(first, last + 1);
  }
}

/** Texts join texts, lone codes join each other, and an aside joins the tag that it touches. */
function joinNeighbours(groups: Group[]): Group[] {
  const isTag = ({ kind }: Group) => kind === 'open' || kind === 'close';
  const joined: Group[] = [];
  for (const group of groups) {
    const last = joined.at(-1);
    if (!last || (last.kind === 'text') !== (group.kind === 'text')) joined.push(group);
    else if (last.kind === 'aside') joined[joined.length - 1] = absorb(group, last);
    else if (group.kind === 'aside' || !(isTag(last) || isTag(group))) absorb(last, group);
    else joined.push(group);
  }
  return joined;
}

/** `<a><b>text</b></a>` needs one pair of markers. */
function foldNestedPairs(groups: Group[]): Group[] {
  const places = new Map<Group | undefined, number>(groups.map((group, index) => [group, index]));
  const absorbed = new Set<Group>();
  let outer: Group | undefined;
  for (const [index, group] of groups.entries()) {
    const previous = groups[index - 1];
    const isNested =
      previous?.kind === 'open' &&
      group.kind === 'open' &&
      places.get(group.partner)! + 1 === places.get(previous.partner);
    if (!isNested) outer = group;
    else {
      absorb(outer!, group);
      absorb(outer!.partner!, group.partner!);
      absorbed.add(group).add(group.partner!);
    }
  }
  return groups.filter((group) => !absorbed.has(group));
}

function absorb(group: Group, neighbour: Group): Group {
  group.from = Math.min(group.from, neighbour.from);
  group.to = Math.max(group.to, neighbour.to);
  group.text += neighbour.text;
  group.isUnpaired ||= neighbour.isUnpaired;
  group.holdsSpace ||= neighbour.holdsSpace;
  return group;
}
