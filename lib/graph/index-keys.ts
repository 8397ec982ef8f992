import { TOKEN_ACCOUNT } from '@/lib/model/annotations';
import { factsOf } from '@/lib/model/facts';
import { LEASE, POD, SECRET } from '@/lib/model/kinds';
import { tellingWordsOf } from '@/lib/model/names';
import { mayLackOwner } from '@/lib/model/owner-marks';
import { finalizersOf, type ObjectRecord } from '@/lib/model/record';

/** What the holders of a finalizer have in common when one verdict serves them all. */
export interface HolderGroup {
  finalizer: string;
  groupKind: string;
  namespace?: string;
  managers: string[];
  /** The CSI driver of a volume, which its provisioner's finalizer does not name. */
  driver?: string;
}

export function holderGroupOf(record: ObjectRecord, finalizer: string): HolderGroup {
  const managers = record.managers.filter((manager) => manager.finalizers?.includes(finalizer));
  return {
    finalizer,
    groupKind: record.groupKind,
    namespace: record.namespace,
    managers: managers.map((manager) => manager.name).sort(),
    driver: record.annotations['pv.kubernetes.io/provisioned-by'],
  };
}

export function holderGroupFrom(key: string): HolderGroup {
  return JSON.parse(key) as HolderGroup;
}

export function holderGroupKey({ finalizer, groupKind, namespace, managers, driver }: HolderGroup): string {
  return JSON.stringify({ finalizer, groupKind, namespace, managers, driver });
}

/** What a controller can be installed as: the top of a tree of workloads, or a bare Pod. */
function isWorkload({ groupKind, owners, facts }: ObjectRecord): boolean {
  if (groupKind === POD) return owners.length === 0;
  return (
    facts?.type === 'workload' && !owners.some(({ kind }) => kind === 'Deployment' || kind === 'CronJob')
  );
}

/** A workload's own name, and those of its containers and images. */
export function namesOf(workload: ObjectRecord): string[] {
  return [workload.name, ...(factsOf(workload, 'workload')?.programs ?? [])];
}

const NONE: readonly string[] = [];

/** Each index files a record under some keys. A change to a record touches only its own keys. */
export const INDEXES = {
  /** By the UID that a reference names, which is how the collector counts dependents. */
  dependents: (record) => record.owners.map((owner) => owner.uid),
  terminating: (record) => (record.deletedAt === undefined ? NONE : ['']),
  terminatingHolders: (record) => (record.deletedAt === undefined ? NONE : finalizersOf(record)),
  holders: (record) =>
    finalizersOf(record).map((finalizer) => holderGroupKey(holderGroupOf(record, finalizer))),
  ownerless: (record) => (mayLackOwner(record) ? [''] : NONE),
  /** By each telling word of their name and programs. */
  workloadWords: (record) =>
    isWorkload(record) ? [...new Set(namesOf(record).flatMap(tellingWordsOf))] : NONE,
  workloadNames: (record) => (isWorkload(record) ? [record.name] : NONE),
  /** By `namespace/ServiceAccount`. */
  workloadAccounts: (record) => {
    const account = isWorkload(record) && factsOf(record, 'workload')?.serviceAccount;
    return account ? [`${record.namespace ?? ''}/${account}`] : NONE;
  },
  /** Without the Nodes' heartbeats, which are many and change all the time. */
  leaderLeases: (record) =>
    record.groupKind === LEASE && record.namespace !== 'kube-node-lease' ? [''] : NONE,
  attachments: (record) => {
    const volume = factsOf(record, 'attachment')?.volumeName;
    return volume ? [volume] : NONE;
  },
  /** By `namespace/ServiceAccount`. */
  tokens: ({ groupKind, namespace = '', annotations }) => {
    const account = groupKind === SECRET ? annotations[TOKEN_ACCOUNT] : undefined;
    return account ? [`${namespace}/${account}`] : NONE;
  },
  applySets: (record) => {
    const id = record.labels['applyset.kubernetes.io/id'];
    return id ? [id] : NONE;
  },
} satisfies Record<string, (record: ObjectRecord) => readonly string[]>;

/** `unmatched` depends on the owner too, so the store keeps it: by the `apiVersion kind` that is referred to. */
export type IndexName = keyof typeof INDEXES | 'unmatched';
