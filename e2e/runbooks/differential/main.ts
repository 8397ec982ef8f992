import { parseArgs } from 'node:util';
import { CLUSTER_OPTIONS } from '../../actions/differential/compare';
import { ControlPlane } from '../../cluster/control-plane';
import { runInWorlds, type RunbookRun } from './compare';

const WORLDS_AT_ONCE = 200;

const { values } = parseArgs({
  options: { runbooks: { type: 'string', default: '500' }, seed: { type: 'string', default: '1' } },
});
const wanted = Number(values.runbooks);
if (!Number.isInteger(wanted) || wanted < 1)
  throw new Error(`--runbooks takes a positive number, not ${values.runbooks}.`);

const runs: RunbookRun[] = [];
const complete = () => runs.filter(({ runbook }) => runbook.complete).length;
let wrong = 0;
for (let built = 0; complete() < wanted;) {
  const indexes = Array.from({ length: Math.min(WORLDS_AT_ONCE, 2 * (wanted - complete())) }, () => built++);
  const cluster = await ControlPlane.start(CLUSTER_OPTIONS);
  const round = await runInWorlds(cluster, values.seed, indexes).finally(() => cluster.stop());
  runs.push(...round.runs);
  wrong += round.wrong.length;
  for (const description of round.wrong) console.log(`${description}\n`);
  console.log(`${built} worlds, ${runs.length} runbooks run, ${complete()} of them complete, ${wrong} wrong`);
}

const steps = runs.flatMap(({ runbook }) => runbook.steps);
const byReason = Map.groupBy(steps, ({ cause }) => cause?.reason);
console.log(`Steps: ${[...byReason].map(([reason, { length }]) => `${length} ${reason}`).join(', ')}`);
console.log(`${runs.filter(({ runbook }) => runbook.steps.length > 1).length} runbooks had several steps`);
process.exitCode = wrong > 0 ? 1 : 0;
