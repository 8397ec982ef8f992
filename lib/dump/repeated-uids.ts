import type { ObjectRecord } from '@/lib/model/objects/record';

/** One object can be served in two API groups, as an Ingress was, or as OpenShift's Project for a Namespace. */
function isSameObject(a: ObjectRecord, b: ObjectRecord): boolean {
  const kindOf = ({ kind }: ObjectRecord): string => (kind === 'Project' ? 'Namespace' : kind);
  return a.name === b.name && a.namespace === b.namespace && kindOf(a) === kindOf(b);
}

/** The UIDs that stand for several objects. A graph that was built on them would join what has no connection. */
export function repeatedUids(records: readonly ObjectRecord[]): Set<string> {
  const bearers = new Map<string, ObjectRecord>();
  const repeated = new Set<string>();
  for (const record of records) {
    const { uid, kind, name, owners } = record;
    const other = bearers.get(uid) ?? record;
    bearers.set(uid, other);
    const isOwnersToo = owners.some(
      (owner) => owner.uid === uid && (owner.kind !== kind || owner.name !== name),
    );
    if (isOwnersToo || !isSameObject(other, record)) repeated.add(uid);
  }
  return repeated;
}
