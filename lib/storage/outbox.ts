import { randomUUID } from 'node:crypto';
import type { Kysely } from 'kysely';
import type { Notice } from '@/lib/model/history/sighting';
import type { Database } from './database';
import type { Tables } from './tables';

/** For notices that no server has tried to post, since none has a URL any more. */
const RETENTION_MS = 86_400_000;

/** The notices that were queued together. */
export interface Parcel {
  id: string;
  at: number;
  notices: Notice[];
}

export async function queueNotices(db: Kysely<Tables>, clusterKey: string, notices: Notice[]): Promise<void> {
  await db
    .insertInto('outbox')
    .values({ id: randomUUID(), cluster_key: clusterKey, at: Date.now(), notices: JSON.stringify(notices) })
    .execute();
}

/** The notices of one cluster that wait to be posted. One replica at a time has the turn. */
export class Outbox {
  constructor(
    private readonly database: Database,
    private readonly clusterKey: string,
  ) {}

  /** When the first and the last were queued. Nothing if there are none, or the turn cannot be taken yet. */
  async waiting(now: number): Promise<{ first: number; last: number } | undefined> {
    const { first, last } = await this.database.read((db) =>
      db
        .selectFrom('outbox')
        .innerJoin('ledgers', 'ledgers.cluster_key', 'outbox.cluster_key')
        .select(({ fn }) => [fn.min<number | null>('at').as('first'), fn.max<number | null>('at').as('last')])
        .where('outbox.cluster_key', '=', this.clusterKey)
        .where('posts_after', '<=', now)
        .executeTakeFirstOrThrow(),
    );
    return first === null || last === null ? undefined : { first, last };
  }

  /** Oldest first, and none if another replica has the turn. It is this one's until `end`, or until `lapsesAt`. */
  take(now: number, lapsesAt: number): Promise<Parcel[]> {
    return this.database.write(async (db) => {
      const { numUpdatedRows } = await db
        .updateTable('ledgers')
        .set({ posts_after: lapsesAt })
        .where('cluster_key', '=', this.clusterKey)
        .where('posts_after', '<=', now)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n) return [];
      const rows = await db
        .selectFrom('outbox')
        .selectAll()
        .where('cluster_key', '=', this.clusterKey)
        .orderBy('at')
        .execute();
      return rows.map(({ id, at, notices }) => ({ id, at, notices: JSON.parse(notices) as Notice[] }));
    });
  }

  /** Ends a turn. `finished` were posted or given up, and nobody posts again before `nextAt`. */
  async end(finished: readonly Parcel[], nextAt: number): Promise<void> {
    const ids = finished.map(({ id }) => id);
    await this.database.write(async (db) => {
      await db
        .updateTable('ledgers')
        .set({ posts_after: Math.round(nextAt) })
        .where('cluster_key', '=', this.clusterKey)
        .execute();
      if (ids.length > 0) await db.deleteFrom('outbox').where('id', 'in', ids).execute();
    });
  }

  async prune(now: number): Promise<void> {
    await this.database.write((db) =>
      db
        .deleteFrom('outbox')
        .where('cluster_key', '=', this.clusterKey)
        .where('at', '<', now - RETENTION_MS)
        .execute(),
    );
  }
}
