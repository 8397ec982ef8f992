// A clean-up by hand needs the spec, which is gone a second after the write.
import pLimit from 'p-limit';
import type { Prediction } from '@/lib/forecast/forecast';
import { statusOf } from '@/lib/kube/connect/errors';
import type { ApiServer } from '@/lib/kube/write/api-server';
import type { Identity, Viewer } from '@/lib/model/access/viewer';
import type { Write } from '@/lib/model/actions/edit';
import type { ManifestKeeper } from '@/lib/model/actions/manifest';
import { isProblem, messageOf } from '@/lib/model/errors/problem';
import { CLAIM, VOLUME } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { counted, listed, say, type Sentence } from '@/lib/model/text/sentence';
import { CONCURRENCY } from './dry-run';

/** The right to read is asked for once in each kind and namespace, and in this many at most. */
const SCOPES_ASKED = 100;

/** The manifests that an action saves, and what its plan says of that. */
export interface Saving {
  /** The UIDs of the targets that it deletes or lets go. */
  targets: ReadonlySet<string>;
  /** The claims and volumes that go with them. */
  storage: ObjectRecord[];
  warnings: Sentence[];
  consequences: Sentence[];
}

async function unreadable(api: ApiServer, records: ObjectRecord[], as?: Identity): Promise<ObjectRecord[]> {
  const scopes = [
    ...Map.groupBy(records, ({ groupKind, namespace = '' }) => `${groupKind} ${namespace}`).values(),
  ];
  const refused = await pLimit(CONCURRENCY).map(scopes.slice(0, SCOPES_ASKED), async (alike) =>
    alike[0] && (await api.isForbidden('get', alike[0], as)) ? alike : [],
  );
  return refused.flat();
}

/** Without `api` nothing is saved. */
export async function planSaving(
  api: ApiServer | undefined,
  writes: readonly Write[],
  { going, lists }: Prediction,
  viewer: Viewer,
): Promise<Saving> {
  if (!api) return { targets: new Set(), storage: [], warnings: [], consequences: [] };
  const leaving = [...going.now, ...going.afterwards, ...lists.stuck];
  const leavingUids = new Set(leaving.map(({ uid }) => uid));
  const targets = new Map(
    writes
      .filter(
        ({ target, edit }) => edit.type === 'delete' || isTerminating(target) || leavingUids.has(target.uid),
      )
      .map(({ target }) => [target.uid, target]),
  );
  const storage = [
    ...new Map([...leaving, ...going.onceCleared].map((record) => [record.uid, record])).values(),
  ].filter(({ groupKind, uid }) => [CLAIM, VOLUME].includes(groupKind) && !targets.has(uid));
  const all = [...targets.values(), ...storage];
  const refused = await unreadable(api, all, viewer.identity);
  const shown = refused.filter(viewer.sees);
  const count = all.length - refused.length;
  return {
    targets: new Set(targets.keys()),
    storage,
    warnings:
      refused.length > 0
        ? [
            say`The manifest of ${shown.length > 0 ? listed(shown) : 'some objects'} cannot be saved, since that takes the right to get it.`,
          ]
        : [],
    consequences:
      count > 0 ? [say`${counted(count, 'manifest')} will be saved first, in the audit log.`] : [],
  };
}

export interface Saver {
  api: ApiServer;
  manifests?: ManifestKeeper;
  identity: Identity | undefined;
  batch: string;
}

/** Whether it was saved: not if it has gone, or if the user may not read it, which the plan has said. Else why it failed. */
export async function save(
  { api, manifests, identity, batch }: Saver,
  record: ObjectRecord,
): Promise<boolean | Sentence> {
  try {
    const saved = await api.manifestOf(record, identity);
    if (saved) await manifests?.keep(batch, saved);
    return saved !== undefined;
  } catch (error) {
    if (statusOf(error) === 403) return false;
    if (isProblem(error)) return say`${error.message}`;
    return say`Nothing was written, because the manifest of ${record} could not be saved. ${messageOf(error)}`;
  }
}
