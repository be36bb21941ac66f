import { Random } from '../foundation/random.js';
import { drawCandidates, drawTexts, type SampleSize } from './drawing.js';
import { dot } from '../embedding/vectors.js';
import { rowsOf, unit } from './geometry.js';
import { bisect, type Cluster, clusterOf, type Point } from './k-means.js';
import { buyInOrder, type Candidate, costOf } from './purse.js';
import { Ranking } from './ranking.js';
import type { Budget, Picked, Plan, Selection } from './selection.js';
import { counted } from './wording.js';

const SAMPLE: SampleSize = { segments: 20_000, budgets: 4 };
const MAX_KNOWN = 5000;

interface Member extends Point {
  /** Undefined for known text. */
  candidate: Candidate | undefined;
}

interface Topic {
  cluster: Cluster<Member>;
  /** The nearest to the centre first. */
  candidates: Candidate[];
  known: number;
}

/** A candidate that has a vector also has a topic, and a place among that topic's candidates. */
type Placed = Candidate & { topic?: Topic; rank?: number };

/** Parts the pool and the known text into topics, and buys the most typical segment of each topic that is new. */
export function planClusters(selection: Selection): Plan {
  const { pool, budget, seed } = selection;
  const candidates = drawCandidates(selection, SAMPLE);
  const known = drawTexts(selection.known, MAX_KNOWN, seed);
  return {
    needs: { vectors: [...candidates.map(({ index }) => pool[index]!), ...known], uncertainty: [] },
    pick: ({ vectors }) => {
      const units = rowsOf(vectors).map(unit);
      const members = units.flatMap((vector, at) => (vector ? [{ vector, candidate: candidates[at] }] : []));
      const topics = members.length > 0 ? findTopics(members, budget, new Random(seed)) : [];
      const unplaced = candidates.filter((_, at) => !units[at]);
      return buyInOrder<Placed>(budget, [...rankCandidates(topics), ...unplaced]).map(withReason);
    },
  };
}

/**
 * Bisecting k-means: splits the cluster with the widest spread, until one segment for each cluster without known text
 * takes up the budget. So the budget sets k, and the time grows with its logarithm.
 */
function findTopics(members: Member[], budget: Budget, random: Random): Topic[] {
  const topics: (Topic | undefined)[] = [];
  const widest = new Ranking(members.length);
  const priceOf = ({ known, candidates }: Topic) => (known > 0 ? 0 : costOf(budget, candidates[0]!.words));
  let price = 0;
  const add = (cluster: Cluster<Member>) => {
    const topic = topicOf(cluster);
    if (topic.candidates.length === 0) return;
    if (cluster.members.length > 1) widest.add(topics.length, cluster.spread);
    topics.push(topic);
    price += priceOf(topic);
  };

  add(clusterOf(members));
  while (price < budget.amount && widest.size > 0) {
    const at = widest.first;
    widest.removeFirst();
    const halves = bisect(topics[at]!.cluster, random);
    if (!halves) continue;
    price -= priceOf(topics[at]!);
    topics[at] = undefined;
    halves.forEach(add);
  }
  return topics.filter((topic) => topic !== undefined);
}

function topicOf(cluster: Cluster<Member>): Topic {
  const candidates = cluster.members
    .flatMap(({ candidate, vector }) =>
      candidate ? [{ candidate, nearness: dot(vector, cluster.centre) }] : [],
    )
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ candidate }) => candidate);
  return { cluster, candidates, known: cluster.members.length - candidates.length };
}

/** Every topic gets a first example before any gets a second, and larger topics go first. */
function rankCandidates(topics: readonly Topic[]): Placed[] {
  const examples = ({ topic, rank }: Required<Placed>) => topic.known + rank;
  return topics
    .flatMap((topic) => topic.candidates.map((candidate, rank) => ({ ...candidate, topic, rank })))
    .sort((a, b) => examples(a) - examples(b) || b.topic.candidates.length - a.topic.candidates.length);
}

function withReason(placed: Placed): Picked {
  return { index: placed.index, words: placed.words, reason: reasonFor(placed) };
}

function reasonFor({ topic, rank }: Placed): string {
  if (!topic) return 'Fills the budget: the encoder knows none of its words.';
  const { known, candidates } = topic;
  const cluster = `a cluster of ${counted(candidates.length, 'pool segment')}`;
  if (known > 0) return `One more example of ${cluster}, which has ${counted(known, 'known segment')}.`;
  if (candidates.length === 1) return 'Unlike the rest of the pool and the known text: a cluster of its own.';
  return `${rank === 0 ? 'The most typical' : 'Near the centre'} of ${cluster}, which has no known segment.`;
}
