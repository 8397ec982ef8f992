// Replays owner trees into the engine with no API server: from JSON text, through projection, to findings.
import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { keepHeapSmall } from '@/lib/cli/heap';
import { Cluster } from '@/lib/cluster/cluster';
import { project } from '@/lib/kube/project/project';
import { groupKindOf } from '@/lib/model/objects/ref';
import { median } from './figures';
import { GROUP, TREE_SIZE } from './trees';

export interface Replayed {
  objects: number;
  /** Milliseconds, without the making of the input. */
  cpu: number;
  /** Milliseconds for one change, with the findings brought up to date after it. */
  eventCpu: number;
  heap: number;
  peakRss: number;
}

const TREES_PER_NAMESPACE = 25;
const EVENTS = 2_000;
const custom = (kind: string) => ({ apiVersion: `${GROUP}/v1`, kind });
const core = (kind: string) => ({ apiVersion: 'v1', kind });

interface Role {
  type: { apiVersion: string; kind: string };
  perTree: number;
  owner?: Role;
  finalizer?: string;
}
const APP: Role = { type: custom('App'), perTree: 1, finalizer: `${GROUP}/cleanup` };
const REVISION: Role = { type: custom('Revision'), perTree: 2, owner: APP };
const CERTIFICATE: Role = {
  type: custom('Certificate'),
  perTree: 1,
  owner: APP,
  finalizer: `${GROUP}/revoke`,
};
const POD: Role = { type: core('Pod'), perTree: 10, owner: REVISION };
// In the order of discovery, so dependents come before their owners.
const ROLES = [
  { type: core('ConfigMap'), perTree: 4, owner: APP },
  POD,
  { type: core('Secret'), perTree: 2, owner: CERTIFICATE },
  APP,
  CERTIFICATE,
  REVISION,
];

/** A tree is made within one second, and each of its Pods is ready in another. */
const timeOf = (second: number) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const condition = (type: string) => [`k:{"type":"${type}"}`, { '.': {}, 'f:status': {}, 'f:type': {} }];
const conditions = Object.fromEntries(
  ['Initialized', 'PodScheduled', 'ContainersReady', 'Ready'].map(condition),
);
const KUBELET = {
  manager: 'kubelet',
  subresource: 'status',
  fieldsV1: { 'f:status': { 'f:conditions': conditions, 'f:phase': {} } },
};

function identityOf({ type }: Role, tree: number, index: number) {
  const uid = hash('md5', `${type.kind} ${tree} ${index}`).replace(
    /^(.{8})(.{4})(.{4})(.{4})/,
    '$1-$2-$3-$4-',
  );
  return { name: `service-${tree}-${uid.slice(0, 13)}`, uid };
}

function objectOf(role: Role, tree: number, index: number, resourceVersion: number) {
  const { owner, finalizer } = role;
  const reference = owner && {
    ...owner.type,
    ...identityOf(owner, tree, Math.floor((index * owner.perTree) / role.perTree)),
    controller: true,
  };
  const namespace = `load-${Math.floor(tree / TREES_PER_NAMESPACE)}`;
  const time = timeOf(tree * 60);
  const written = {
    'f:finalizers': finalizer && { [`v:"${finalizer}"`]: {} },
    'f:ownerReferences': reference && { [`k:{"uid":"${reference.uid}"}`]: {} },
  };
  const metadata = {
    ...identityOf(role, tree, index),
    namespace,
    resourceVersion: String(resourceVersion),
    creationTimestamp: time,
    labels: {
      'app.kubernetes.io/name': `service-${tree}`,
      'app.kubernetes.io/part-of': namespace,
      'app.kubernetes.io/version': '1.42.0',
    },
    finalizers: finalizer && [finalizer],
    ownerReferences: reference && [reference],
    managedFields: [
      { manager: 'app-operator', time, fieldsV1: { 'f:metadata': written } },
      ...(role === POD ? [{ ...KUBELET, time: timeOf(tree * 60 + 1 + index) }] : []),
    ],
  };
  return { metadata };
}

let spent = 0;
function counting(work: () => void): void {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  spent += (user + system) / 1000;
}

keepHeapSmall();
const trees = Number(process.argv[2]) / TREE_SIZE;
const idle = () => undefined;
const source = { now: Date.now, start: idle, want: idle, wantsAnswered: () => true, stop: idle };
const { store, graph, diagnosis } = new Cluster(source, { stuckAfter: 300_000 });
let version = 10_000_000;

const kinds = ROLES.map(({ type }) => {
  const names = { groupKind: groupKindOf(type), plural: `${type.kind.toLowerCase()}s`, shortNames: [] };
  return { ...type, ...names, apiVersions: [type.apiVersion], namespaced: true, watched: true };
});
store.setDiscovery({ kinds, broken: [], complete: true });
for (const role of ROLES) {
  const treesPerPage = 500 / role.perTree;
  for (let first = 0; first < trees; first += treesPerPage) {
    const length = Math.min(treesPerPage, trees - first) * role.perTree;
    const page = JSON.stringify(
      Array.from({ length }, (_, n) =>
        objectOf(role, first + Math.floor(n / role.perTree), n % role.perTree, version++),
      ),
    );
    counting(() => {
      for (const object of JSON.parse(page)) store.upsert(project(object, role.type));
    });
    await setImmediate();
  }
  store.setCoverage({ groupKind: groupKindOf(role.type), state: 'live' });
}
counting(() => diagnosis.findings());
await setImmediate();
const cpu = spent;
gc!();
const heap = process.memoryUsage().heapUsed;

/** Every kind is updated in turn, and every third change is a deletion that the next one undoes. */
function costOfAnEvent(round: number): number {
  spent = 0;
  for (let event = 0; event < EVENTS; event++) {
    const step = Math.floor(event / 3);
    const role = ROLES[step % ROLES.length]!;
    const text = JSON.stringify(objectOf(role, ((round * EVENTS + step) * 7919) % trees, 0, version++));
    counting(() => {
      const record = project(JSON.parse(text), role.type);
      if (event % 3 === 1) store.remove(record);
      else store.upsert(record);
      diagnosis.findings();
    });
  }
  return spent / EVENTS;
}

const eventCpu = median([0, 1, 2, 3, 4].map(costOfAnEvent));
const replayed: Replayed = {
  objects: graph.objectCount,
  cpu,
  eventCpu,
  heap,
  peakRss: process.resourceUsage().maxRSS * 1024,
};
console.log(JSON.stringify(replayed));
process.exit(0);
