import type { Kysely } from 'kysely';
import type { Notice, Sighting } from '@/lib/model/history/sighting';
import { addFinishedEntry, type FinishedEntry } from './audit-store';
import type { Database } from './database';
import { addIncident, type NewIncident } from './incident-store';
import { queueNotices } from './outbox';
import type { Tables } from './tables';

/** Long enough for every replica to have heard of the resolution. */
const RESOLVED_RETENTION_MS = 7 * 86_400_000;
const CHUNK = 500;

/** What has been written since some revision. */
export interface LedgerNews {
  revision: number;
  /** That revision is none of this database's, so these sightings are all that there are. */
  isWhole: boolean;
  sightings: Sighting[];
  /** Each kind and namespace that has ever been read in full. Absent until the cluster has been read once. */
  readScopes?: string[];
}

/** What is written together or not at all. */
export interface Amendment {
  sightings: Sighting[];
  readScopes?: string[];
  notices?: Notice[];
  incidents?: [id: string, incident: NewIncident][];
  audited?: FinishedEntry;
}

type Head = Pick<Tables['ledgers'], 'revision' | 'read_scopes'>;

/** The sightings of one cluster, which its replicas keep together. */
export class LedgerStore {
  constructor(
    private readonly database: Database,
    private readonly clusterKey: string,
  ) {}

  /** Nothing if it is still at that revision. */
  newsAfter(known: number): Promise<LedgerNews | undefined> {
    return this.database.read(async (db) => {
      const head = await db
        .selectFrom('ledgers')
        .select(['revision', 'read_scopes'])
        .where('cluster_key', '=', this.clusterKey)
        .executeTakeFirst();
      const current = head ?? { revision: 0, read_scopes: null };
      return current.revision === known ? undefined : this.news(db, current, known);
    });
  }

  /** `decide` is called under the cluster's lock, with all that others wrote. It may be called twice. Resolves to what it wrote. */
  amend(known: number, decide: (news: LedgerNews) => Amendment): Promise<LedgerNews> {
    const { clusterKey } = this;
    return this.database.write(async (db) => {
      const { revision, read_scopes } = await db
        .insertInto('ledgers')
        .values({ cluster_key: clusterKey, revision: 1, read_scopes: null, posts_after: 0 })
        .onConflict((conflict) =>
          conflict
            .column('cluster_key')
            .doUpdateSet((row) => ({ revision: row('ledgers.revision', '+', 1) })),
        )
        .returning(['revision', 'read_scopes'])
        .executeTakeFirstOrThrow();
      const news = await this.news(db, { revision: revision - 1, read_scopes }, known);
      const { sightings, readScopes, notices = [], incidents = [], audited } = decide(news);
      await this.put(db, revision, sightings);
      if (readScopes) {
        await db
          .updateTable('ledgers')
          .set({ read_scopes: JSON.stringify(readScopes) })
          .where('cluster_key', '=', clusterKey)
          .execute();
      }
      for (const [id, incident] of incidents) await addIncident(db, id, incident);
      if (notices.length > 0) await queueNotices(db, clusterKey, notices);
      if (audited) await addFinishedEntry(db, audited);
      return { revision, isWhole: false, sightings, readScopes: readScopes ?? news.readScopes };
    });
  }

  async prune(now: number): Promise<void> {
    await this.database.write((db) =>
      db
        .deleteFrom('sightings')
        .where('cluster_key', '=', this.clusterKey)
        .where('resolved_at', '<', now - RESOLVED_RETENTION_MS)
        .execute(),
    );
  }

  private async news(db: Kysely<Tables>, head: Head, known: number): Promise<LedgerNews> {
    const isWhole = known === 0 || known > head.revision;
    const all = db.selectFrom('sightings').select('sighting').where('cluster_key', '=', this.clusterKey);
    const rows = await (
      isWhole ? all.where('resolved_at', 'is', null) : all.where('revision', '>', known)
    ).execute();
    return {
      revision: head.revision,
      isWhole,
      sightings: rows.map(({ sighting }) => JSON.parse(sighting) as Sighting),
      readScopes: head.read_scopes === null ? undefined : (JSON.parse(head.read_scopes) as string[]),
    };
  }

  private async put(db: Kysely<Tables>, revision: number, sightings: Sighting[]): Promise<void> {
    for (let start = 0; start < sightings.length; start += CHUNK) {
      const rows = sightings.slice(start, start + CHUNK).map((sighting) => ({
        cluster_key: this.clusterKey,
        id: sighting.id,
        revision,
        resolved_at: sighting.resolvedAt ?? null,
        sighting: JSON.stringify(sighting),
      }));
      await db
        .insertInto('sightings')
        .values(rows)
        .onConflict((conflict) =>
          conflict.columns(['cluster_key', 'id']).doUpdateSet((row) => ({
            revision,
            resolved_at: row.ref('excluded.resolved_at'),
            sighting: row.ref('excluded.sighting'),
          })),
        )
        .execute();
    }
  }
}
