import { setImmediate as nextTurn } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../database';
import { CHUNK } from '../chunks';

/** A full journal is cut to this share of its limit, so that it is not counted again at once. */
const LOW_WATER = 0.95;

interface Pile {
  table: 'deletions' | 'earlier_states';
  key: string;
  /** What narrows the table to the pile. */
  filter: RawBuilder<unknown>;
}

interface Tier {
  piles: Pile[];
  mark: 'routine_pruned_to' | 'pruned_to';
}

/** In the order in which they give way. */
const TIERS: Tier[] = [
  {
    mark: 'routine_pruned_to',
    piles: [
      { table: 'deletions', key: 'id', filter: sql`routine = 1` },
      { table: 'earlier_states', key: 'id, revision', filter: sql`true` },
    ],
  },
  { mark: 'pruned_to', piles: [{ table: 'deletions', key: 'id', filter: sql`routine = 0` }] },
];

/** Holds one journal to its age and size. The rows of a cascade share their time, so it goes whole. */
export class Retention {
  constructor(
    private readonly database: Database,
    private readonly journal: number,
  ) {}

  /** Removes what is older than the journal is kept for. */
  async expire(now: number): Promise<void> {
    const { kept_for } = await this.database.read((db) =>
      db.selectFrom('journals').select('kept_for').where('id', '=', this.journal).executeTakeFirstOrThrow(),
    );
    const expiry = now - kept_for;
    if (expiry < 0) return;
    for (const tier of TIERS) await this.cut(tier, expiry);
    await this.database.write((db) =>
      db
        .deleteFrom('watched_spans')
        .where('journal', '=', this.journal)
        .where('ended', '<', expiry)
        .execute(),
    );
  }

  /** Resolves to the number of records that are left. */
  async holdTo(limit: number): Promise<number> {
    let size = 0;
    for (const pile of TIERS.flatMap(({ piles }) => piles))
      size += (await this.select(sql`count(*)`, pile, sql``)) ?? 0;
    const goal = size > limit ? Math.floor(limit * LOW_WATER) : size;
    for (const tier of TIERS) {
      while (size > goal) {
        const skipped = Math.min(CHUNK, size - goal) - 1;
        const cutoff = await this.cutoffOf(tier, skipped);
        if (cutoff === undefined) break;
        size -= await this.cut(tier, cutoff);
      }
    }
    return size;
  }

  /** The time by which one of the piles has had more than `skipped` rows or, if none has so many, all have ended. */
  private async cutoffOf({ piles }: Tier, skipped: number): Promise<number | undefined> {
    const timesBy = async (order: RawBuilder<unknown>): Promise<number[]> =>
      (await Promise.all(piles.map((pile) => this.select(sql`at`, pile, order)))).flatMap((at) => at ?? []);
    const reached = await timesBy(sql`order by at limit 1 offset ${skipped}`);
    if (reached.length > 0) return Math.min(...reached);
    const ends = await timesBy(sql`order by at desc limit 1`);
    return ends.length > 0 ? Math.min(...ends) : undefined;
  }

  private async select(
    value: RawBuilder<unknown>,
    pile: Pile,
    tail: RawBuilder<unknown>,
  ): Promise<number | undefined> {
    const query = sql<{ value: number }>`select ${value} as value ${this.from(pile)} ${tail}`;
    return (await this.database.read((db) => query.execute(db))).rows[0]?.value;
  }

  private from({ table, filter }: Pile): RawBuilder<unknown> {
    return sql`from ${sql.table(table)} where journal = ${this.journal} and ${filter}`;
  }

  /** The mark moves first, so that the journal never claims what it has lost. Resolves to the rows removed. */
  private async cut({ piles, mark }: Tier, cutoff: number): Promise<number> {
    await this.database.write((db) =>
      db
        .updateTable('journals')
        .set(mark, cutoff)
        .where('id', '=', this.journal)
        .where(mark, '<', cutoff)
        .execute(),
    );
    let removed = 0;
    for (const pile of piles) {
      const key = sql.raw(pile.key);
      const chunk = sql`select ${key} ${this.from(pile)} and at <= ${cutoff} limit ${CHUNK}`;
      const removal = sql`delete from ${sql.table(pile.table)} where journal = ${this.journal} and (${key}) in (${chunk})`;
      for (let count = CHUNK; count === CHUNK; removed += count) {
        count = Number((await this.database.write((db) => removal.execute(db))).numAffectedRows);
        await nextTurn();
      }
    }
    return removed;
  }
}
