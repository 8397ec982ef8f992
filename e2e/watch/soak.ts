// Mixes every fault with churn on a real control plane, and checks that the graph ends equal and memory stays flat.
import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { until } from '../support/until';
import { churn } from './churn';
import { FAULTS, Route } from './faults';
import { differences } from './fresh-list';
import { Relay } from './relay';
import { Watcher } from './watcher';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    minutes: { type: 'string', default: '10' },
    http1: { type: 'boolean' },
  },
});
const duration = Number(values.minutes) * 60_000;
assert(duration > 0, `--minutes must be a positive number, and is "${values.minutes}".`);

const SLOTS = 500;
/** A turn is up to five writes, and replaces an owner and its dependent. */
const TURNS_PER_SECOND = 50;
/** Diagnosis is given the default time, which outlasts any gap that is not yet known to be one. */
const STUCK_AFTER = 300_000;
const FLAT = 1.1;

/** The same for the same seed and name, whatever else has been drawn. */
function draw(name: string, below: number): number {
  return Number.parseInt(hash('sha256', `${values.seed} ${name}`).slice(0, 8), 16) % below;
}

/** Each slot holds a Secret that owns a ConfigMap, so the number of objects stays level while their UIDs change. */
async function replaceSlot(s: Stage, turn: number): Promise<void> {
  const name = `slot-${turn % SLOTS}`;
  const unlessGone = (error: { status?: number }) => error.status === 404 || Promise.reject(error);
  await s.delete(`configmap/${name}`).catch(unlessGone);
  await s.delete(`secret/${name}`).catch(unlessGone);
  const dependent = await s.configMap(name, ownedBy(await s.secret(name), CONTROLLER));
  if (draw(`label ${turn}`, 2) === 0)
    await s.patch(dependent, { metadata: { labels: { turn: String(turn) } } });
}

const MISHAPS: Record<string, (route: Route) => Promise<() => unknown>> = {
  ...Object.fromEntries(Object.entries(FAULTS).map(([name, { inflict }]) => [name, inflict])),
  async 'api-server-killed'({ cluster }) {
    await cluster.stopApiServer();
    return () => cluster.startApiServer();
  },
  async 'crd-recreated'({ stage }) {
    await stage.delete(`crd/widgets.${stage.group}`);
    await until('the CRD to go', () => stage.isGone(`crd/widgets.${stage.group}`));
    return () => stage.crd('Widget').then(() => stage.cr('Widget', 'a'));
  },
  async 'clock-skewed'() {
    const trueNow = Date.now;
    Date.now = () => trueNow() - 3_600_000;
    return () => (Date.now = trueNow);
  },
};

async function heapMegabytes(): Promise<number> {
  // The relay's log and the watcher's are the test's memory, not the engine's.
  relay.requests.length = watcher.states.length = 0;
  await gc!({ execution: 'async' });
  return process.memoryUsage().heapUsed / 1e6;
}

const cluster = await ControlPlane.start();
const relay = await Relay.start(cluster, values.http1 ? 'HTTP/1.1' : 'HTTP/2');
const route = await Route.open(cluster, relay, 'soak');
await route.stage.crd('Widget');
await route.stage.cr('Widget', 'a');
const watcher = new Watcher(route.kubeconfig, { stuckAfter: STUCK_AFTER });
await watcher.engine.ready();

const writes = churn(TURNS_PER_SECOND, (turn) => replaceSlot(route.stage, turn));
const began = performance.now();
const heap: { at: number; megabytes: number }[] = [];
const deck: string[] = [];
for (let round = 0; performance.now() - began < duration; round++) {
  // Every mishap comes once before any comes again.
  if (deck.length === 0) deck.push(...Object.keys(MISHAPS));
  const [name] = deck.splice(draw(`mishap ${round}`, deck.length), 1) as [string];
  const mend = await MISHAPS[name]!(route);
  await sleep(1000 + draw(`length ${round}`, 12_000));
  await mend();
  await sleep(5000 + draw(`calm ${round}`, 15_000));
  heap.push({ at: performance.now() - began, megabytes: await heapMegabytes() });
  const { at, megabytes } = heap.at(-1)!;
  console.log(
    `${(at / 1000).toFixed(0).padStart(4)} s  ${name.padEnd(18)} heap ${megabytes.toFixed(1)} MB, ${watcher.coverage().gaps.length} gaps, ${watcher.claims.size} findings`,
  );
}
await writes.stop();

let unequal: string[] = [];
const isEqual = async () =>
  (unequal = await differences(watcher.graph, cluster.api)).length + watcher.coverage().gaps.length === 0;
const hasCaughtUp = await until('the graph to catch up', isEqual).catch(() => false);
// The bounded history fills during the first half, so the last two quarters are compared.
const meanOf = (from: number, to: number) => {
  const samples = heap.filter(({ at }) => at >= from * duration && at < to * duration);
  return samples.reduce((sum, { megabytes }) => sum + megabytes, 0) / samples.length;
};
const [earlier, later] = [meanOf(0.5, 0.75), meanOf(0.75, Infinity)];
console.log(
  `Seed ${values.seed}: ${heap.length} faults, ${writes.done()} owners replaced, ${watcher.graph.objectCount} objects at the end.`,
);
console.log(`Heap: ${earlier.toFixed(1)} MB in the third quarter, ${later.toFixed(1)} MB in the fourth.`);
watcher.stop();
await relay.stop();
await cluster.stop();

assert(hasCaughtUp, `The graph is not equal to a fresh list:\n${unequal.slice(0, 20).join('\n')}`);
assert.deepEqual([...watcher.claims], [], 'A healthy cluster had findings.');
assert(
  later <= earlier * FLAT,
  'Memory is not flat. A run shorter than ten minutes ends before the history is full.',
);
console.log('The graph equals a fresh list, no finding was invented, and memory is flat.');
