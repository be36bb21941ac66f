import type { Random } from '../foundation/random.js';
import { dot } from '../embedding/vectors.js';
import { mean } from './geometry.js';

export interface Point {
  /** Of length 1. */
  vector: Float32Array;
}

export interface Cluster<Member extends Point> {
  members: Member[];
  centre: Float32Array;
  /** The sum of the members' squared distances from the centre. */
  spread: number;
}

const MAX_ITERATIONS = 8;

export function clusterOf<Member extends Point>(members: Member[]): Cluster<Member> {
  const centre = mean(members.map(({ vector }) => vector));
  return { members, centre, spread: members.length * (1 - dot(centre, centre)) };
}

/** Lloyd's k-means with k = 2, seeded as k-means++. Undefined if the members cannot be told apart. */
export function bisect<Member extends Point>(
  { members }: Cluster<Member>,
  random: Random,
): Cluster<Member>[] | undefined {
  let [first, second] = seedsOf(members, random);
  let halves: Cluster<Member>[] | undefined;
  let sides: boolean[] = [];
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    // The nearer of two centres is the side of the plane between them: one product for each member, not two.
    const normal = first.map((value, at) => value - second[at]!);
    const offset = (dot(first, first) - dot(second, second)) / 2;
    const before = sides;
    sides = members.map(({ vector }) => dot(vector, normal) > offset);
    if (sides.every((side, at) => side === before[at]) || sides.every((side) => side === sides[0])) break;
    halves = [true, false].map((side) => clusterOf(members.filter((_, at) => sides[at] === side)));
    [first, second] = [halves[0]!.centre, halves[1]!.centre];
  }
  return halves;
}

function seedsOf(members: readonly Point[], random: Random): [Float32Array, Float32Array] {
  const first = members[random.below(members.length)]!.vector;
  const distances = members.map(({ vector }) => Math.max(0, 1 - dot(vector, first)));
  let mark = random.next() * distances.reduce((sum, distance) => sum + distance, 0);
  return [first, members.find((_, at) => (mark -= distances[at]!) < 0)?.vector ?? first];
}
