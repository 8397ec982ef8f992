import { parseArgs } from 'node:util';
import { ControlPlane } from '../../cluster/control-plane';
import { CLUSTER_OPTIONS, compareWithKubernetes, MOST_UNCERTAIN, totalsOf } from './compare';
import type { WorldRun } from './errors';

/** More at once, and the collector's retries of the unresolvable references crowd out its other retries. */
const WORLDS_AT_ONCE = 200;

const { values } = parseArgs({
  options: {
    graphs: { type: 'string', default: '2000' },
    seed: { type: 'string', default: '1' },
    kubernetes: { type: 'string' },
  },
});
const wanted = Number(values.graphs);
if (!Number.isInteger(wanted) || wanted < 1)
  throw new Error(`--graphs takes a positive number, not ${values.graphs}.`);
if (values.kubernetes !== undefined && !/^1\.\d+\.\d+$/.test(values.kubernetes))
  throw new Error(`--kubernetes takes a version such as 1.29.4, not ${values.kubernetes}.`);

const runs: WorldRun[] = [];
let wrong = 0;
const history = { deletions: 0, unsettled: 0, pastObjects: 0 };
for (let built = 0; runs.length < wanted;) {
  const indexes = Array.from({ length: Math.min(WORLDS_AT_ONCE, wanted - runs.length) }, () => built++);
  const cluster = await ControlPlane.start({ ...CLUSTER_OPTIONS, version: values.kubernetes });
  const round = await compareWithKubernetes(cluster, values.seed, indexes).finally(() => cluster.stop());
  runs.push(...round.runs);
  wrong += round.wrong.length;
  for (const key of ['deletions', 'unsettled', 'pastObjects'] as const) history[key] += round.history[key];
  for (const description of round.wrong) console.log(`${description}\n`);
  console.log(`${runs.length} worlds, ${wrong} wrong`);
}

const { objects, gone, stuck, uncertain, hangs } = totalsOf(runs);
const byType = Map.groupBy(runs, ({ action }) => action.type);
console.log(`Actions: ${[...byType].map(([type, { length }]) => `${length} ${type}`).join(', ')}`);
console.log(
  `${objects} objects: ${gone} gone, ${stuck} stuck, ${uncertain} uncertain (${((100 * uncertain) / objects).toFixed(2)}%)`,
);
console.log(`${hangs} hangs were held to the diagnosis of the real outcome`);
console.log(
  `History: ${history.deletions} deletions, ${history.unsettled} of them unsettled, and ${history.pastObjects} objects of the past`,
);
process.exitCode = wrong > 0 || uncertain > objects * MOST_UNCERTAIN ? 1 : 0;
