import { Cascades } from '@/lib/history/cascades';
import { readClusterUid } from '@/lib/kube/watch/cluster-uid';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { clusterKeyOf } from '@/lib/model/actions/audit';
import type { ObjectHistory } from '@/lib/model/history/cascade';
import { isKindNamed, pluralOf } from '@/lib/model/objects/kinds';
import { apiGroupOf, type GroupKind, kindNameOf } from '@/lib/model/objects/ref';
import { Storage, type StorageOptions } from '@/lib/storage/storage';
import { kindsNamed, type Wanted } from './find-object';
import type { Reading } from './reading';

/**
 * The recorded deletions of the cluster that has been read. Nothing for a dump, or if no server has watched it.
 * Whoever can read the database can read all of it, so no rights are checked.
 */
export async function cascadesOf(
  { name, engine, client }: Reading,
  storage: Storage,
): Promise<Cascades | undefined> {
  if (!client) return undefined;
  const [stored] = await storage.journals.list(clusterKeyOf({ name, uid: await readClusterUid(client) }));
  return stored && new Cascades(stored.reader, UNRESTRICTED, engine.graph.kinds());
}

/** Of the last object that had the name: in the namespace that kubectl would use or, without `-n`, in any. */
export async function lastLifeOf(
  reading: Reading,
  wanted: Wanted,
  options: StorageOptions,
): Promise<Omit<ObjectHistory, 'hasAuditEvents'> | undefined> {
  await using storage = Storage.forReading(options);
  const cascades = await cascadesOf(reading, storage);
  const served = kindsNamed(reading.engine.graph, wanted.type);
  const lives = ((await cascades?.named(wanted.name)) ?? [])
    .map(({ record }) => record)
    .filter(({ groupKind }) =>
      served.length > 0
        ? served.some((info) => info.groupKind === groupKind)
        : wasNamed(groupKind, wanted.type),
    );
  const expected = wanted.namespace ?? reading.defaultNamespace ?? 'default';
  const last =
    lives.find(({ namespace }) => (namespace ?? expected) === expected) ??
    (wanted.namespace === undefined ? lives[0] : undefined);
  return last && (await cascades?.historyOf(last.uid));
}

/** For a kind that went with its CRD. */
function wasNamed(groupKind: GroupKind, type: string): boolean {
  const [kind, apiVersion] = [kindNameOf(groupKind), `${apiGroupOf(groupKind)}/`];
  return isKindNamed({ kind, apiVersion, plural: pluralOf(groupKind, undefined), shortNames: [] }, type);
}
