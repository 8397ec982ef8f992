// Reads one sick shape into the engine, with the record of findings on SQLite, and then asks and changes things.
import { atOnce } from '@/lib/async/steps';
import { Cluster } from '@/lib/cluster/cluster';
import { DumpSource } from '@/lib/dump/dump-source';
import { list, object, readFile } from '@/lib/dump/testing/saved';
import { declared } from '@/lib/dump/whole';
import { predict } from '@/lib/forecast/forecast';
import { World } from '@/lib/forecast/world';
import { project } from '@/lib/kube/project/project';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { POD, REPLICA_SET } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { FindingLists } from '@/lib/server/finding-lists';
import { Storage } from '@/lib/storage/storage';
import { Ledger } from '@/lib/team/ledger';
import { Views } from '@/lib/views/views';
import { temporaryFolder } from '../support/child';
import { median } from './figures';
import { type Shape, SHAPES, soundObjects } from './sick-shapes';

/** Milliseconds of CPU, on all threads. A change is timed until the findings are up to date. */
export interface Costs {
  ready: number;
  /** The detail and the neighbourhood of the first troubled object, and the forecast of deleting it. */
  answers: number;
  /** A Pod's deletion, from its grace period to its removal. */
  podElsewhere: number;
  podBeside: number;
  /** The removal of one ReplicaSet, if the shape has any. */
  replicaSet: number;
  /** The removal of one troubled object. */
  cleared: number;
  /** The ledger's round, which is once a second, after that. */
  recorded: number;
  /** The removal of every object, as events in ten batches. */
  emptied: number;
}

const [SAMPLES, FEW_SAMPLES, BATCHES] = [15, 5, 10];

async function cpuOf(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function medianOver<Item>(items: Item[], cost: (item: Item) => Promise<number>): Promise<number> {
  const costs = [];
  for (const item of items) costs.push(await cost(item));
  return costs.length > 0 ? median(costs) : 0;
}

const text = JSON.stringify(
  list([...soundObjects(), ...SHAPES[process.argv[2] as Shape](Number(process.argv[3]))]),
);
let cluster!: Cluster;
const ready = await cpuOf(async () => {
  cluster = new Cluster(new DumpSource(declared(await readFile(text), true)), { stuckAfter: 300_000 });
  cluster.start();
  await cluster.ready();
});
const { store, graph, diagnosis } = cluster;
const troubled = diagnosis
  .findings()
  .flatMap(({ affected }) => affected.flatMap(({ uid }) => graph.object(uid) ?? []));

const answers = await cpuOf(() => {
  for (const target of troubled.slice(0, 1)) {
    diagnosis.detail(target.uid);
    new Views(diagnosis).graph({ uid: target.uid, view: 'owners' }, UNRESTRICTED);
    const writes = [{ target, edit: { type: 'delete', propagation: 'Foreground' } as const }];
    atOnce(predict(new World(diagnosis, { rounds: [{ writes }] }), UNRESTRICTED.sees));
  }
});

const folder = temporaryFolder('sick');
const storage = new Storage({ dataDir: folder.path }, () => undefined);
const ledger = new Ledger(storage, { diagnosis, isCurrent: () => true, identity: () => ({ name: 'sick' }) });
const lists = new FindingLists(cluster, ledger);
await ledger.catchUp();

/** Until the engine's own batch has run, and the findings are as a stream would get them. */
function change(write: () => void): Promise<number> {
  return cpuOf(async () => {
    const { promise, resolve } = Promise.withResolvers();
    const unsubscribe = cluster.subscribe(() => resolve(undefined));
    write();
    await promise;
    unsubscribe();
    lists.diagnosed(UNRESTRICTED);
  });
}

async function podDeletion(place: string): Promise<number> {
  const podWith = (metadata: object): ObjectRecord =>
    project(object('v1 Pod', place, metadata, { spec: { nodeName: 'on' } }), { apiVersion: 'v1', kind: POD });
  const deletionTimestamp = new Date(store.now() + 30_000).toISOString();
  const leaving = podWith({ resourceVersion: '8', deletionTimestamp, deletionGracePeriodSeconds: 30 });
  await change(() => store.upsert(podWith({})));
  return (await change(() => store.upsert(leaving))) + (await change(() => store.remove(leaving)));
}

const podsIn = (namespace: string, length: number): string[] =>
  Array.from({ length }, (_, index) => `${namespace}/passing-${index}`);
const removal = (record: ObjectRecord): Promise<number> => change(() => store.remove(record));

await ledger.catchUp();
const podElsewhere = await medianOver(podsIn('default', SAMPLES), podDeletion);
const podBeside = await medianOver(podsIn('ns-0', FEW_SAMPLES), podDeletion);
const replicaSet = await medianOver(graph.ofKind(REPLICA_SET, 'ns-0').slice(0, FEW_SAMPLES), removal);
const cleared = await medianOver(
  troubled.filter(({ uid }) => graph.object(uid)).slice(-FEW_SAMPLES),
  removal,
);
const recorded = await cpuOf(() => ledger.catchUp());
let emptied = 0;
const rest = [...graph.everything()];
for (const batch of Map.groupBy(rest, (_, index) => Math.floor((index * BATCHES) / rest.length)).values())
  emptied += await change(() => batch.forEach((record) => store.remove(record)));

cluster.stop();
await storage.close();
folder.remove();
const costs: Costs = { ready, answers, podElsewhere, podBeside, replicaSet, cleared, recorded, emptied };
console.log(JSON.stringify(costs));
