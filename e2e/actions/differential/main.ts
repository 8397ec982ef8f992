import { parseArgs } from 'node:util';
import { ControlPlane } from '../../cluster/control-plane';
import { compareWithCollector, totalsOf, type Trial } from './compare';

/** More at once, and the collector's retries of the unresolvable references crowd out its other retries. */
const GRAPHS_AT_ONCE = 200;
const MOST_UNCERTAIN = 0.05;

const { values } = parseArgs({
  options: { graphs: { type: 'string', default: '2000' }, seed: { type: 'string', default: '1' } },
});
const wanted = Number(values.graphs);
if (!Number.isInteger(wanted) || wanted < 1)
  throw new Error(`--graphs takes a positive number, not ${values.graphs}.`);

const trials: Trial[] = [];
let wrong = 0;
for (let built = 0; trials.length < wanted;) {
  const indexes = Array.from({ length: Math.min(GRAPHS_AT_ONCE, wanted - trials.length) }, () => built++);
  const cluster = await ControlPlane.start();
  const round = await compareWithCollector(cluster, values.seed, indexes).finally(() => cluster.stop());
  trials.push(...round.trials);
  wrong += round.wrong.length;
  for (const description of round.wrong) console.log(`${description}\n`);
  console.log(`${trials.length} graphs, ${wrong} wrong`);
}

const { objects, gone, stuck, uncertain } = totalsOf(trials);
const byType = Map.groupBy(trials, ({ action }) => action.type);
console.log(`Actions: ${[...byType].map(([type, { length }]) => `${length} ${type}`).join(', ')}`);
console.log(
  `${objects} objects: ${gone} gone, ${stuck} stuck, ${uncertain} uncertain (${((100 * uncertain) / objects).toFixed(2)}%)`,
);
process.exitCode = wrong > 0 || uncertain > objects * MOST_UNCERTAIN ? 1 : 0;
