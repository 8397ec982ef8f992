import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Expression, type ExpressionBuilder, type Kysely, sql, type SqlBool } from 'kysely';
import type { Change, OwnWrite } from '@/lib/model/history/change';
import { CHUNK } from './chunks';
import type { Database } from './database';
import type { Tables } from './tables';

const DAY_MS = 86_400_000;
export const RETENTION = { days: 30, perObject: 40, perTier: 20_000 };

/** Each has its own limit, so that a busy cluster's ordinary deletions never push out what findings rest on. */
const TIERS = ['timeline', 'evidence'] as const;
export type Tier = (typeof TIERS)[number];

type Condition = (where: ExpressionBuilder<Tables, 'changes'>) => Expression<SqlBool>;

/** Runs in the transaction that records the writes in the audit log. */
export async function appendOwnWrites(
  db: Kysely<Tables>,
  clusterKey: string,
  writes: readonly OwnWrite[],
): Promise<void> {
  if (writes.length === 0) return;
  const { sequence } = await db
    .insertInto('own_write_sequences')
    .values({ cluster_key: clusterKey, sequence: 1 })
    .onConflict((conflict) =>
      conflict.column('cluster_key').doUpdateSet({ sequence: sql`own_write_sequences.sequence + 1` }),
    )
    .returning('sequence')
    .executeTakeFirstOrThrow();
  const at = Math.round(Math.max(...writes.map((write) => write.at)));
  await db
    .insertInto('own_writes')
    .values({ cluster_key: clusterKey, sequence, at, writes: JSON.stringify(writes) })
    .execute();
}

/** The ownership history of one cluster. */
export class HistoryStore {
  constructor(
    private readonly database: Database,
    private readonly clusterKey: string,
  ) {}

  /** A change that is already stored, by this replica or another, is ignored. */
  async add(tier: Tier, changes: readonly Change[]): Promise<void> {
    for (let start = 0; start < changes.length; start += CHUNK) {
      const rows = changes.slice(start, start + CHUNK).map((change) => ({
        cluster_key: this.clusterKey,
        object_uid: change.object.uid,
        revision: change.removed ? 'removed' : change.resourceVersion,
        tier,
        at: Math.round(change.at),
        change: JSON.stringify(change),
      }));
      // Replicas that insert the same rows in the same order cannot deadlock.
      rows.sort((a, b) => `${a.object_uid}|${a.revision}`.localeCompare(`${b.object_uid}|${b.revision}`));
      await this.database.write((db) =>
        db
          .insertInto('changes')
          .values(rows)
          .onConflict((conflict) => conflict.doNothing())
          .execute(),
      );
      await nextTurn();
    }
  }

  /** Oldest first within a tier, and evidence last, so that a bounded reader keeps what matters most. */
  async *changes(): AsyncIterable<Change> {
    for (const tier of TIERS) {
      let last: Tables['changes'] | undefined;
      do {
        const after = last
          ? sql<SqlBool>`(at, object_uid, revision) > (${last.at}, ${last.object_uid}, ${last.revision})`
          : sql<SqlBool>`true`;
        const rows = await this.database.read((db) =>
          db
            .selectFrom('changes')
            .selectAll()
            .where((where) => where.and({ cluster_key: this.clusterKey, tier }))
            .where(after)
            .orderBy('at')
            .orderBy('object_uid')
            .orderBy('revision')
            .limit(CHUNK)
            .execute(),
        );
        for (const row of rows) yield JSON.parse(row.change) as Change;
        last = rows[CHUNK - 1];
        await nextTurn();
      } while (last);
    }
  }

  /** The writes recorded after `sequence`, by any replica, in order. */
  async *ownWritesAfter(sequence: number): AsyncIterable<{ sequence: number; writes: OwnWrite[] }> {
    const rows = await this.database.read((db) =>
      db
        .selectFrom('own_writes')
        .select(['sequence', 'writes'])
        .where('cluster_key', '=', this.clusterKey)
        .where('sequence', '>', sequence)
        .orderBy('sequence')
        .limit(CHUNK)
        .execute(),
    );
    for (const row of rows) yield { sequence: row.sequence, writes: JSON.parse(row.writes) as OwnWrite[] };
    const last = rows[CHUNK - 1];
    if (!last) return;
    await nextTurn();
    yield* this.ownWritesAfter(last.sequence);
  }

  /** Applies `RETENTION`. What has expired goes for every cluster, also those that are watched no more. */
  async prune(now: number): Promise<void> {
    const expiry = Math.round(now) - RETENTION.days * DAY_MS;
    await this.remove((where) => where('at', '<', expiry));
    // A day later, so that no change outlives the write that explains it.
    await this.database.write((db) =>
      db
        .deleteFrom('own_writes')
        .where('at', '<', expiry - DAY_MS)
        .execute(),
    );
    const crowded = await this.database.read((db) =>
      db
        .selectFrom('changes')
        .select('object_uid')
        .where('cluster_key', '=', this.clusterKey)
        .groupBy('object_uid')
        .having(({ fn }) => fn.countAll(), '>', RETENTION.perObject)
        .execute(),
    );
    for (const object of crowded) await this.keepNewest(RETENTION.perObject, object);
    for (const tier of TIERS) await this.keepNewest(RETENTION.perTier, { tier });
  }

  private async keepNewest(count: number, group: Partial<Tables['changes']>): Promise<void> {
    const isMember: Condition = (where) => where.and({ cluster_key: this.clusterKey, ...group });
    const oldestKept = await this.database.read((db) =>
      db
        .selectFrom('changes')
        .select('at')
        .where(isMember)
        .orderBy('at', 'desc')
        .limit(1)
        .offset(count - 1)
        .executeTakeFirst(),
    );
    if (oldestKept)
      await this.remove((where) => where.and([isMember(where), where('at', '<', oldestKept.at)]));
  }

  private async remove(condition: Condition): Promise<void> {
    for (;;) {
      const { numDeletedRows } = await this.database.write((db) => {
        const chunk = db
          .selectFrom('changes')
          .select(['cluster_key', 'object_uid', 'revision'])
          .where(condition)
          .limit(CHUNK);
        return db
          .deleteFrom('changes')
          .where(sql<SqlBool>`(cluster_key, object_uid, revision) in ${chunk}`)
          .executeTakeFirstOrThrow();
      });
      await nextTurn();
      if (numDeletedRows < CHUNK) return;
    }
  }
}
