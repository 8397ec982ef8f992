import { TOKEN_ACCOUNT } from '@/lib/model/objects/annotations';
import { factsOf } from '@/lib/model/objects/facts';
import { SECRET } from '@/lib/model/objects/kinds';
import { releaseOf, releaseRecordedBy } from '@/lib/model/relations/helm';
import { MANAGES_LINK } from '@/lib/model/relations/links';
import { markKeysOf } from '@/lib/model/relations/marks';
import { managerKeyOf, TOOLS } from '@/lib/model/relations/manages';
import { mayLackOwner } from '@/lib/model/relations/owner-marks';
import { finalizersOf, type ObjectRecord } from '@/lib/model/objects/record';
import {
  allowsUpdates,
  hostOf,
  impersonatedBy,
  isLeaderLease,
  isTopWorkload,
  subjectKey,
  tellingWordsIn,
  workloadNamesOf,
} from './controller-keys';
import { holderGroupKey, holderGroupOf } from './holder-groups';
import { keyedBySelector, selectorKey } from './selector-keys';
import { shardOf } from './shards';

const NONE: readonly string[] = [];

/** Each index files a record under some keys. A change to a record touches only its own keys. */
export const INDEXES = {
  /** By the UID that a reference names, which is how the collector counts dependents. */
  dependents: (record) => record.owners.map((owner) => owner.uid),
  terminating: (record) => (record.deletedAt === undefined ? NONE : ['']),
  terminatingShards: (record) => (record.deletedAt === undefined ? NONE : [shardOf(record)]),
  terminatingHolders: (record) => (record.deletedAt === undefined ? NONE : finalizersOf(record)),
  livingHolders: (record) => (record.deletedAt === undefined ? finalizersOf(record) : NONE),
  holders: (record) =>
    finalizersOf(record).map((finalizer) => holderGroupKey(holderGroupOf(record, finalizer))),
  ownerlessShards: (record) => (mayLackOwner(record) ? [shardOf(record)] : NONE),
  selectors: keyedBySelector(selectorKey),
  selectorShapes: keyedBySelector((shape) => JSON.stringify(shape)),
  controllerWords: tellingWordsIn,
  workloadNames: (record) => (isTopWorkload(record) ? [record.name] : NONE),
  /** By `namespace/ServiceAccount`. */
  workloadAccounts: (record) => {
    const account = isTopWorkload(record) && factsOf(record, 'workload')?.serviceAccount;
    return account ? [`${record.namespace ?? ''}/${account}`] : NONE;
  },
  leaderLeases: (record) => (isLeaderLease(record) ? ['', record.namespace ?? ''] : NONE),
  /** By each name that the holder's workload can have. */
  leaseHolders: (record) => (isLeaderLease(record) ? workloadNamesOf(hostOf(record)) : NONE),
  /** By `namespace group`, for each API group in which the role allows updates. */
  roleGroups: (record) => {
    const groups = factsOf(record, 'role')
      ?.rules.filter(allowsUpdates)
      .flatMap(({ apiGroups }) => apiGroups);
    return groups ? [...new Set(groups)].map((group) => `${record.namespace ?? ''} ${group}`) : NONE;
  },
  /** By `namespace Kind name`: the binding's namespace, and its role. */
  bindingRoles: (record) => {
    const role = factsOf(record, 'binding')?.role;
    return role ? [`${record.namespace ?? ''} ${role.kind} ${role.name}`] : NONE;
  },
  impersonated: (record) => impersonatedBy(record) ?? NONE,
  bindingSubjects: (record) => factsOf(record, 'binding')?.subjects.map(subjectKey) ?? NONE,
  attachments: (record) => {
    const volume = factsOf(record, 'attachment')?.volumeName;
    return volume ? [volume] : NONE;
  },
  /** By `namespace/ServiceAccount`. */
  tokens: ({ groupKind, namespace = '', annotations }) => {
    const account = groupKind === SECRET ? annotations[TOKEN_ACCOUNT] : undefined;
    return account ? [`${namespace}/${account}`] : NONE;
  },
  /** By `relation name`, for each object that it names in a `uses` relation. */
  users: ({ links }) =>
    links?.named.flatMap(({ relation, name }) => (relation === MANAGES_LINK ? [] : `${relation} ${name}`)) ??
    NONE,
  /** By the key of each manager that its marks point to. */
  managed(record): readonly string[] {
    let keys = NONE;
    for (const { read } of TOOLS) {
      const pointer = read(record);
      const key = pointer && managerKeyOf(pointer);
      if (key) keys = [...keys, key];
    }
    return keys;
  },
  /** By `namespace/name` of the Helm release that installed it, or of which it holds a revision. */
  releases: (record) => {
    const release = releaseOf(record) ?? releaseRecordedBy(record);
    return release ? [`${release.namespace}/${release.name}`] : NONE;
  },
  /** By each mark of a tool, on the objects that have no owner. */
  marks: markKeysOf,
  /** By the name of the Helm release of which it holds a revision. */
  helmRecords: (record) => {
    const release = releaseRecordedBy(record);
    return release ? [release.name] : NONE;
  },
  releasedVolumes: (record) => (factsOf(record, 'volume')?.phase === 'Released' ? [''] : NONE),
  applySets: (record) => {
    const id = record.labels['applyset.kubernetes.io/id'];
    return id ? [id] : NONE;
  },
} satisfies Record<string, (record: ObjectRecord) => readonly string[]>;

/** `unmatched` depends on the owner too, so the store keeps it: by the `apiVersion kind` that is referred to. */
export type IndexName = keyof typeof INDEXES | 'unmatched';
