import { sql } from 'kysely';
import { NothingStored } from '../backend';
import type { Database } from '../database';
import { DeletionReader } from './reader';
import { RequestStore } from './requests';
import { Retention } from './retention';
import { SpanStore } from './spans';
import { DeletionWriter } from './writer';

/** The stored deletions of one cluster. */
export interface JournalStore {
  clusterName: string;
  writer: DeletionWriter;
  reader: DeletionReader;
  requests: RequestStore;
  spans: SpanStore;
  retention: Retention;
}

/** The journal of every cluster that has been watched. */
export class Journals {
  constructor(private readonly database: Database) {}

  /** Makes it if there is none. A command gives no `keptFor`, and leaves that of a server as it is. */
  async open(clusterKey: string, clusterName: string, keptFor?: number): Promise<JournalStore> {
    const own = {
      cluster_name: clusterName,
      ...(keptFor !== undefined && { kept_for: Math.round(keptFor) }),
    };
    for (;;) {
      const row = await this.database.write(async (db) => {
        await db
          .insertInto('journals')
          .values({
            id: sql`(select coalesce(max(id), 0) + 1 from journals)`,
            cluster_key: clusterKey,
            kept_for: Number.MAX_SAFE_INTEGER,
            pruned_to: 0,
            routine_pruned_to: 0,
            ...own,
          })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        const update = db.updateTable('journals').set(own).where('cluster_key', '=', clusterKey);
        return update.returning('id').executeTakeFirst();
      });
      // Without a row, another cluster has just taken the same id.
      if (row) return this.storeOf(row.id, clusterName);
    }
  }

  /** It writes nothing, so it works on a database that is full or read-only, or that no server has used. */
  async list(clusterKey?: string): Promise<JournalStore[]> {
    const rows = await this.database
      .read((db) =>
        db
          .selectFrom('journals')
          .select(['id', 'cluster_name'])
          .where((where) => where.and({ cluster_key: clusterKey }))
          .orderBy('id')
          .execute(),
      )
      .catch((error: unknown) => {
        if (error instanceof NothingStored) return [];
        throw error;
      });
    return rows.map(({ id, cluster_name }) => this.storeOf(id, cluster_name));
  }

  private storeOf(id: number, clusterName: string): JournalStore {
    const { database } = this;
    return {
      clusterName,
      writer: new DeletionWriter(database, id),
      reader: new DeletionReader(database, id),
      requests: new RequestStore(database, id),
      spans: new SpanStore(database, id),
      retention: new Retention(database, id),
    };
  }
}
