import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { atMost, type Figure, milliseconds, ratio, seconds, whole } from './figures';
import type { Costs } from './sick-process';
import { type Shape, SHAPES } from './sick-shapes';

const [FEW, MANY] = [500, 5000];
const ORPHANS = 20_000;

/** Each has a process of its own, so that none starts with another's heap or compiled code. */
async function costsOf(shape: Shape, count: number): Promise<Costs> {
  const flags = ['--import', 'tsx', join(import.meta.dirname, 'sick-process.ts'), shape, String(count)];
  return JSON.parse((await promisify(execFile)(process.execPath, flags)).stdout);
}

interface Pair {
  shape: Shape;
  few: Costs;
  many: Costs;
}

async function pairOf(shape: Shape, small: number, large: number): Promise<Pair> {
  const [few, many] = await Promise.all([costsOf(shape, small), costsOf(shape, large)]);
  return { shape, few, many };
}

function worstOf(pairs: Pair[], measure: (pair: Pair) => number): Pair {
  return pairs.reduce((worst, pair) => (measure(pair) > measure(worst) ? pair : worst));
}

function acrossShapes(pairs: Pair[]): Figure[] {
  const growth = (what: string, cost: keyof Costs): Figure => {
    const { shape, few, many } = worstOf(pairs, (pair) => pair.many[cost] / pair.few[cost]);
    return atMost(what, many[cost] / few[cost], 15, ratio, `\`${shape}\`, ${milliseconds(many[cost])}`);
  };
  const longest = (what: string, cost: keyof Costs): Figure => {
    const { shape, many } = worstOf(pairs, (pair) => pair.many[cost]);
    return { what, measured: `${milliseconds(many[cost])} (\`${shape}\`)` };
  };
  return [
    growth(`The worst of ${pairs.length} shapes, ${whole(MANY)} against ${whole(FEW)}: to ready`, 'ready'),
    growth('…a detail, a neighbourhood and a forecast', 'answers'),
    growth('…deleting everything, as events', 'emptied'),
    longest(`…with ${whole(MANY)}: a Pod's deletion in the troubled namespace`, 'podBeside'),
    longest('…one troubled object goes', 'cleared'),
    longest('…and the findings are recorded', 'recorded'),
  ];
}

export async function sick(): Promise<Figure[]> {
  const empty = await costsOf('stuck', 0);
  const toReady = (what: string, { few, many }: Pair): Figure =>
    atMost(what, (many.ready - empty.ready) / (few.ready - empty.ready), 12, ratio, seconds(many.ready));
  const pairs: Pair[] = [];
  for (const shape of Object.keys(SHAPES) as Shape[]) pairs.push(await pairOf(shape, FEW, MANY));
  const stuck = pairs.find(({ shape }) => shape === 'stuck')!;
  const orphans = await pairOf('orphans', ORPHANS / 10, ORPHANS);
  const { few: calm, many: crowded } = await pairOf('held', 100, 10_000);
  return [
    toReady(`CPU to ready with ${whole(MANY)} stuck findings, against ${whole(FEW)}`, stuck),
    toReady(`…with ${whole(ORPHANS)} orphans in one namespace, against ${whole(ORPHANS / 10)}`, orphans),
    atMost('…deleting one ReplicaSet beside them', orphans.many.replicaSet, 100, milliseconds),
    atMost(
      "An unrelated Pod's deletion with 10,000 stuck objects, against 100",
      crowded.podElsewhere / calm.podElsewhere,
      2,
      ratio,
      `${crowded.podElsewhere.toFixed(1)} ms`,
    ),
    ...acrossShapes(pairs),
  ];
}
