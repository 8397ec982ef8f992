import type { ClusterIdentity } from '@/lib/model/actions/audit';
import type { SavedManifest } from '@/lib/model/actions/manifest';
import type { Database } from './database';
import { GroupCommit } from './group-commit';
import type { Tables } from './tables';

export type StoredManifest = SavedManifest & { cluster: ClusterIdentity; savedAt: string };

/** The manifests that were saved before a write, of every cluster. */
export class ManifestStore {
  private readonly additions = new GroupCommit<Tables['manifests']>((rows) =>
    this.database.write(async (db) => {
      // Of an object that a run writes to twice, the first has all its finalizers.
      await db
        .insertInto('manifests')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }),
  );

  constructor(private readonly database: Database) {}

  /** `keptFor` is in milliseconds. */
  add(cluster: ClusterIdentity, batch: string, saved: SavedManifest, keptFor: number): Promise<void> {
    const now = Date.now();
    return this.additions.add({
      batch,
      object_uid: saved.object.uid,
      cluster_name: cluster.name,
      cluster_uid: cluster.uid ?? null,
      saved_at: now,
      expires_at: now + Math.round(keptFor),
      saved: JSON.stringify(saved),
    });
  }

  /** Oldest first. */
  async list({
    batch,
    uid,
  }: { batch: string; uid?: string } | { batch?: string; uid: string }): Promise<StoredManifest[]> {
    const rows = await this.database.read((db) =>
      db
        .selectFrom('manifests')
        .selectAll()
        .where((where) => where.and({ batch, object_uid: uid }))
        .where('expires_at', '>', Date.now())
        .orderBy('saved_at')
        .orderBy('object_uid')
        .execute(),
    );
    return rows.map((row) => ({
      ...(JSON.parse(row.saved) as SavedManifest),
      cluster: { name: row.cluster_name, uid: row.cluster_uid ?? undefined },
      savedAt: new Date(row.saved_at).toISOString(),
    }));
  }

  async prune(now: number): Promise<void> {
    await this.database.write((db) =>
      db.deleteFrom('manifests').where('expires_at', '<=', Math.round(now)).execute(),
    );
  }
}
