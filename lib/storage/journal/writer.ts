import { type Kysely, sql } from 'kysely';
import type { Deletion, EarlierState, Requester } from '@/lib/model/history/deletion';
import type { Database } from '../database';
import type { Tables } from '../tables';
import { inChunks } from '../chunks';
import { type FiledDeletion, idOf, rowOf, stateRowOf } from './rows';

/** A cascade that goes on after this long is filed anew, so that it is again among the recent. */
const STRETCH_MS = 60_000;

/** Where all the rows of a cascade are. */
export type Filing = Pick<Tables['deletions'], 'cascade_id' | 'at' | 'routine'>;

/** Writes one cluster's deletions. What a replica has stored already stays as it is. */
export class DeletionWriter {
  constructor(
    private readonly database: Database,
    private readonly journal: number,
  ) {}

  /** A root must come before the members of its cascade. */
  async add(deletions: readonly Deletion[]): Promise<void> {
    await inChunks(deletions, (chunk) =>
      this.inTurn(async (db) => {
        const cascades = Map.groupBy(chunk, ({ origin }) => origin.cascade);
        // A root that comes alone and has gone is new, or keeps its place when it meets its own row.
        const continued = [...cascades].flatMap(([id, [first, second]]) =>
          second !== undefined || first?.origin.parentUid !== undefined || first?.began.at !== first?.gone?.at
            ? id
            : [],
        );
        const stored = await this.filings(db, continued);
        const rows: Tables['deletions'][] = [];
        for (const [id, members] of cascades) {
          const filing = { journal: this.journal, ...(await this.file(db, members, stored.get(id))) };
          for (const member of members) rows.push(rowOf(member, filing));
        }
        await db
          .insertInto('deletions')
          .values(rows)
          .onConflict((conflict) =>
            conflict
              .columns(['journal', 'id'])
              .doUpdateSet({ gone_at: sql`excluded.gone_at`, rest: sql`excluded.rest` })
              .where('deletions.gone_at', 'is', null),
          )
          .execute();
      }),
    );
  }

  async addStates(states: readonly EarlierState[]): Promise<void> {
    await inChunks(states, (chunk) =>
      this.inTurn((db) =>
        db
          .insertInto('earlier_states')
          .values(chunk.map((state) => stateRowOf(state, this.journal)))
          .onConflict((conflict) => conflict.doNothing())
          .execute(),
      ),
    );
  }

  /** For objects that dropped out of a list and have come back. */
  async remove(uids: readonly string[]): Promise<void> {
    await inChunks(uids, (chunk) =>
      this.inTurn((db) =>
        db
          .deleteFrom('deletions')
          .where('journal', '=', this.journal)
          .where('id', 'in', chunk.map(idOf))
          .execute(),
      ),
    );
  }

  /** `isNotable` takes its cascade out of the routine ones. */
  async attribute(
    matches: readonly { deletion: FiledDeletion; by: Requester; isNotable: boolean }[],
  ): Promise<void> {
    await inChunks(matches, (chunk) =>
      this.inTurn(async (db) => {
        for (const { deletion, by, isNotable } of chunk) {
          const filing = await db
            .updateTable('deletions')
            .set({ requester: JSON.stringify(by) })
            .where((where) => where.and({ journal: this.journal, id: idOf(deletion.record.uid) }))
            .returning(['cascade_id', 'at', 'routine'])
            .executeTakeFirst();
          if (isNotable && filing?.routine === 1)
            await this.refile(db, filing, { at: filing.at, routine: 0 });
        }
      }),
    );
  }

  /** Two replicas that wrote at once would file one cascade in two places. */
  private inTurn(work: (db: Kysely<Tables>) => Promise<unknown>): Promise<void> {
    return this.database.write(async (db) => {
      await db
        .updateTable('journals')
        .set({ kept_for: sql`kept_for` })
        .where('id', '=', this.journal)
        .execute();
      await work(db);
    });
  }

  private async filings(db: Kysely<Tables>, ids: number[]): Promise<Map<number, Filing>> {
    if (ids.length === 0) return new Map();
    const rows = await db
      .selectFrom('deletions')
      .select(['cascade_id', 'at', 'routine'])
      .where('journal', '=', this.journal)
      .where('id', 'in', ids)
      .execute();
    return new Map(rows.map((row) => [row.cascade_id, row]));
  }

  private async file(
    db: Kysely<Tables>,
    members: readonly Deletion[],
    stored: Filing | undefined,
  ): Promise<Omit<Filing, 'cascade_id'>> {
    const latest = Math.max(...members.map(({ gone, began }) => (gone ?? began).at));
    const at = stored && latest <= stored.at + STRETCH_MS ? stored.at : latest;
    const routine = stored?.routine !== 0 && members.every(({ origin }) => origin.isRoutine) ? 1 : 0;
    if (stored && (stored.at !== at || stored.routine !== routine))
      await this.refile(db, stored, { at, routine });
    return { at, routine };
  }

  private async refile(db: Kysely<Tables>, from: Filing, to: Omit<Filing, 'cascade_id'>): Promise<void> {
    await db
      .updateTable('deletions')
      .set(to)
      .where((where) => where.and({ journal: this.journal, ...from }))
      .execute();
  }
}
