// Which deletions can bring about another with no owner reference between them. `lib/rules` plays each forwards.
import { TOKEN_ACCOUNT } from '@/lib/model/objects/annotations';
import { definedKindOf, factsOf } from '@/lib/model/objects/facts';
import {
  CLAIM,
  CRD,
  ENDPOINTS,
  IP_ADDRESS,
  NAMESPACE,
  NODE,
  POD,
  SECRET,
  SERVICE,
  SERVICE_ACCOUNT,
} from '@/lib/model/objects/kinds';
import { isRegistration, type ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { managerKeyOf, TOOLS } from '@/lib/model/relations/manages';

export const ANY_NODE = 'any Node';

function nameKey(groupKind: GroupKind, namespace: string | undefined, name: string): string {
  return `${groupKind} ${namespace ?? ''}/${name}`;
}

export function namespaceKeyOf({ namespace }: ObjectRecord): string | undefined {
  return namespace && nameKey(NAMESPACE, undefined, namespace);
}

export function definitionKeyOf({ groupKind }: Pick<ObjectRecord, 'groupKind'>): string {
  return `defines ${groupKind}`;
}

/** A record names only a CRD's stored versions, so the APIService of another finds it by its group. */
function registrationKeysOf(crd: ObjectRecord): string[] {
  const { group = '', storedVersions = [] } = factsOf(crd, 'crd') ?? {};
  return [group, ...storedVersions.map((version) => `${version}.${group}`)].map(
    (name) => `registers ${name}`,
  );
}

/** What others may find its deletion by. */
export function keysOf(record: ObjectRecord): string[] {
  const { groupKind, namespace, name, uid } = record;
  if (groupKind === POD) return [];
  if (groupKind === NODE) return [ANY_NODE];
  if (groupKind === CRD)
    return [definitionKeyOf({ groupKind: definedKindOf(record) }), ...registrationKeysOf(record)];
  const addresses = factsOf(record, 'service')?.clusterIPs ?? [];
  // A tool needs a finalizer to delete what it manages.
  const asManager = record.finalizers.length > 0 ? [uid, managerKeyOf({ groupKind, name }) ?? ''] : [];
  return [
    nameKey(groupKind, namespace, name),
    ...addresses.map((address) => `address ${address}`),
    ...asManager,
  ];
}

/**
 * Of what Kubernetes deletes it after: a volume's claim, a token's account, the Service of an address or Endpoints,
 * and the last CRD of an APIService.
 */
export function followedKeysOf(record: ObjectRecord): string[] {
  const { groupKind, namespace, name, annotations } = record;
  const volume = factsOf(record, 'volume');
  if (volume?.claim && volume.reclaimPolicy === 'Delete')
    return [nameKey(CLAIM, volume.claim.namespace, volume.claim.name)];
  const account = groupKind === SECRET ? annotations[TOKEN_ACCOUNT] : undefined;
  if (account) return [nameKey(SERVICE_ACCOUNT, namespace, account)];
  if (groupKind === ENDPOINTS) return [nameKey(SERVICE, namespace, name)];
  if (isRegistration(record)) return [`registers ${name}`, `registers ${name.slice(name.indexOf('.') + 1)}`];
  return groupKind === IP_ADDRESS ? [`address ${name}`] : [];
}

/** Of the tools that manage it, and would delete it along with their own object. */
export function prunerKeysOf(record: ObjectRecord): string[] {
  return TOOLS.flatMap(({ read, pruning }) => {
    const pointer = pruning && read(record);
    return (pointer && !pruning.spares(record) && managerKeyOf(pointer)) || [];
  });
}
