import type { ObjectRecord } from '@/lib/model/objects/record';

/** What the holders of a finalizer have in common when one verdict serves them all. */
export interface HolderGroup {
  finalizer: string;
  groupKind: string;
  namespace?: string;
  /** The field managers that wrote the finalizer. */
  managers: string[];
  /** The field managers that write the status. */
  reporters?: string[];
  /** The CSI driver, since every driver runs the same sidecars. */
  driver?: string;
  /** Set only for an object that a role names, which makes a group of its own. */
  name?: string;
}

export function reportersOf({ managers }: ObjectRecord): string[] {
  const writers = managers.filter(
    ({ subresource, statusFields }) => statusFields ?? subresource === 'status',
  );
  return writers.length > 0 ? [...new Set(writers.map(({ name }) => name))].sort() : [];
}

export function holderGroupOf(record: ObjectRecord, finalizer: string): HolderGroup {
  const { groupKind, namespace, managers, annotations, facts, links } = record;
  const driver = facts && 'driver' in facts ? facts.driver : links?.driver;
  return {
    finalizer,
    groupKind,
    namespace,
    managers: managers
      .filter(({ finalizers }) => finalizers?.includes(finalizer))
      .map(({ name }) => name)
      .sort(),
    reporters: reportersOf(record),
    driver: driver ?? annotations['pv.kubernetes.io/provisioned-by'],
  };
}

export function holderGroupFrom(key: string): HolderGroup {
  return JSON.parse(key) as HolderGroup;
}

export function holderGroupKey(group: HolderGroup): string {
  const { finalizer, groupKind, namespace, managers, reporters, driver, name } = group;
  return JSON.stringify({ finalizer, groupKind, namespace, managers, reporters, driver, name });
}
