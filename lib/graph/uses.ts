// The `uses` relation, in both directions. The collector ignores it.
import { type Facts, factsOf } from '@/lib/model/objects/facts';
import {
  CLAIM,
  POD,
  SERVICE,
  SERVICE_ACCOUNT,
  STORAGE_CLASS,
  VOLUME,
  WORKLOADS,
} from '@/lib/model/objects/kinds';
import { controllerUidOf, type ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, compareRefs } from '@/lib/model/objects/ref';
import { selects } from '@/lib/model/objects/selector';
import type { Link } from '@/lib/model/relations/links';
import { MOUNTS, POD_USES, RUNS_AS } from '@/lib/model/relations/pod-uses';
import { type Use, USES } from '@/lib/model/relations/uses';
import { type Context, memoized } from './context';
import { factsWith, type Fetch, fetcher } from './fetched';
import { controllerOf } from './references';
import type { GraphView } from './view';

/** The object at the other end. */
export interface Usage {
  record: ObjectRecord;
  /** Completes "<user> … <used>". */
  relation: string;
}

export interface Usages {
  found: Usage[];
  /** False while a Pod or workload that could add to it is not read in full. Only if true does none mean none. */
  isComplete: boolean;
}

const NAMED_BY_PODS = new Set([SERVICE_ACCOUNT, ...POD_USES.map(({ to }) => to)]);

function linksOf(record: ObjectRecord, { id }: Use): Link[] {
  return record.links?.named.filter(({ relation }) => relation === id) ?? [];
}

function follow(graph: GraphView, from: ObjectRecord, link: Link): ObjectRecord | undefined {
  const { groupKind = '', namespace = from.namespace, name } = link;
  return graph.named(groupKind, graph.kind(groupKind)?.namespaced ? namespace : undefined, name);
}

export function namedBy(graph: GraphView, holder: ObjectRecord, use: Use): ObjectRecord[] {
  return linksOf(holder, use).flatMap((link) => follow(graph, holder, link) ?? []);
}

export function naming(graph: GraphView, holder: ObjectRecord, use: Use): ObjectRecord[] {
  const isHolder = (user: ObjectRecord, { name, namespace = user.namespace }: Link): boolean =>
    name === holder.name && (use.crossesNamespaces === true || (holder.namespace ?? namespace) === namespace);
  return graph
    .indexed('users', `${use.id} ${holder.name}`)
    .filter((user) => use.to !== undefined || apiGroupOf(user.groupKind) === apiGroupOf(holder.groupKind))
    .filter((user) => linksOf(user, use).some((link) => isHolder(user, link)));
}

/** By the entries of `USES`. Where the guard waits for the named object, that one is the user. */
function guarded(graph: GraphView, record: ObjectRecord, end: 'users' | 'used'): Usage[] {
  const isOfKind = (user: ObjectRecord, use: Use): boolean =>
    linksOf(user, use).some(({ groupKind = record.groupKind }) => groupKind === record.groupKind);
  return USES.flatMap((use) =>
    (use.waitsForNamed === true) === (end === 'users')
      ? namedBy(graph, record, use)
      : naming(graph, record, use).filter((other) => isOfKind(other, use)),
  ).map((other) => ({ record: other, relation: 'uses' }));
}

/** What the spec of a Pod, a workload or a claim names. */
function linksIn(facts: Facts | undefined): Link[] {
  if (facts?.type === 'claim') {
    return [
      { relation: 'is bound to', groupKind: VOLUME, name: facts.volumeName ?? '' },
      { relation: 'is of', groupKind: STORAGE_CLASS, name: facts.storageClass ?? '' },
    ];
  }
  if (facts?.type !== 'pod' && facts?.type !== 'workload') return [];
  const { uses = [], serviceAccount } = facts;
  // An ephemeral volume's claim is named after its Pod, and not in the spec.
  const claims = facts.type === 'pod' ? facts[facts.uses ? 'ephemeralClaims' : 'claims'] : [];
  return [
    ...uses,
    ...claims.map((name) => ({ relation: MOUNTS, groupKind: CLAIM, name })),
    { relation: RUNS_AS, groupKind: SERVICE_ACCOUNT, name: serviceAccount },
  ];
}

function hasUses(facts: Facts | undefined): boolean {
  return facts !== undefined && 'uses' in facts && facts.uses !== undefined;
}

/** The Pods and workloads of a namespace by each object that they name. */
export class PodUsers {
  readonly isComplete: boolean;
  private readonly byName: Map<string, Usage[]>;

  constructor(
    private readonly graph: GraphView,
    namespace: string,
    fetch: Fetch | undefined,
  ) {
    const kinds = [POD, ...WORKLOADS];
    const users = kinds
      .flatMap((kind) => graph.ofKind(kind, namespace))
      .map((record) => ({
        record,
        facts: record.groupKind === POD ? factsWith(record, fetch) : record.facts,
      }));
    this.isComplete =
      kinds.every((kind) => graph.isLive(kind, namespace)) && users.every(({ facts }) => hasUses(facts));
    const usages = users
      .filter(({ record }) => record.groupKind === POD || !factsOf(controllerOf(graph, record), 'workload'))
      .flatMap(({ record, facts }) => linksIn(facts).map((link) => ({ record, ...link })));
    this.byName = Map.groupBy(usages, ({ groupKind = '', name }) => `${groupKind} ${name}`);
  }

  /** A workload counts only while no Pod of its own does, as when it is scaled to zero or between runs. */
  of({ groupKind, name }: Pick<ObjectRecord, 'groupKind' | 'name'>): Usage[] {
    const all = this.byName.get(`${groupKind} ${name}`) ?? [];
    const represented = new Set(
      all.flatMap(({ record }) => {
        const parent = record.groupKind === POD ? controllerOf(this.graph, record) : undefined;
        return [parent?.uid, parent && controllerUidOf(parent)];
      }),
    );
    return all.filter(({ record }) => !represented.has(record.uid));
  }
}

// In a Map, so that it is not compared with the last one.
const podUsersIn = memoized(
  (context, namespace) => new Map([[namespace, new PodUsers(context.graph, namespace, fetcher(context))]]),
);

/** Keyed `namespace kind name`. Most changes to a namespace's Pods leave it as it is. */
const podUsersOf = memoized((context, key): Usages | undefined => {
  const [namespace = '', groupKind = ''] = key.split(' ', 2);
  const users = podUsersIn(context, namespace).get(namespace);
  const name = key.slice(`${namespace} ${groupKind} `.length);
  return users && { found: users.of({ groupKind, name }), isComplete: users.isComplete };
});

export function isNamedByPods({ groupKind }: ObjectRecord): boolean {
  return NAMED_BY_PODS.has(groupKind);
}

function isSelectedBy(service: ObjectRecord, pod: ObjectRecord): boolean {
  const selector = factsOf(service, 'service')?.selector;
  return selector !== undefined && selects(selector, pod.labels);
}

function sorted(usages: Usage[], isComplete: boolean): Usages {
  const distinct = new Map(usages.map(({ record, relation }) => [record.uid, { record, relation }]));
  return { found: [...distinct.values()].sort((a, b) => compareRefs(a.record, b.record)), isComplete };
}

/** What uses this record. For a kind that Pods name, it asks for the facts of that namespace's Pods. */
export function usersOf(context: Context, record: ObjectRecord): Usages {
  const { graph } = context;
  const { groupKind, namespace = '', name } = record;
  const pods = isNamedByPods(record) ? podUsersOf(context, `${namespace} ${groupKind} ${name}`) : undefined;
  const isOfClaims = groupKind === VOLUME || groupKind === STORAGE_CLASS;
  const claims = isOfClaims ? graph.ofKind(CLAIM, factsOf(record, 'volume')?.claim?.namespace) : [];
  const services = groupKind === POD ? graph.ofKind(SERVICE, namespace) : [];
  return sorted(
    [
      ...guarded(graph, record, 'users'),
      ...(pods?.found ?? []),
      ...claims.flatMap((claim) =>
        linksIn(claim.facts)
          .filter((link) => link.groupKind === groupKind && link.name === name)
          .map(({ relation }) => ({ record: claim, relation })),
      ),
      ...services
        .filter((service) => isSelectedBy(service, record))
        .map((service) => ({ record: service, relation: 'selects' })),
    ],
    pods?.isComplete ?? (!isOfClaims || graph.isLive(CLAIM)),
  );
}

/** What this record uses, as far as that is there. */
export function usesOf(graph: GraphView, record: ObjectRecord, fetch: Fetch | undefined): Usages {
  const { groupKind, namespace } = record;
  const facts = groupKind === POD ? factsWith(record, fetch) : record.facts;
  const pods = groupKind === SERVICE ? graph.ofKind(POD, namespace) : [];
  const hasPodSpec = groupKind === POD || facts?.type === 'workload';
  return sorted(
    [
      ...guarded(graph, record, 'used'),
      ...linksIn(facts).flatMap((link) => {
        const used = follow(graph, record, link);
        return used ? { record: used, relation: link.relation } : [];
      }),
      ...pods.filter((pod) => isSelectedBy(record, pod)).map((pod) => ({ record: pod, relation: 'selects' })),
    ],
    hasPodSpec ? hasUses(facts) : groupKind !== SERVICE || graph.isLive(POD, namespace),
  );
}
