import type { Span } from '@/lib/model/history/deletion';
import type { Database } from '../database';

export interface Watched {
  /** By any replica, so they may overlap. In the order of their starts. */
  spans: Span[];
  /** Whatever happened up to these moments may have been pruned. */
  prunedTo: number;
  routinePrunedTo: number;
}

/** When one cluster was being watched. */
export class SpanStore {
  constructor(
    private readonly database: Database,
    private readonly journal: number,
  ) {}

  /** A span that is stored already is made longer. */
  async put({ from, to }: Span): Promise<void> {
    await this.database.write((db) =>
      db
        .insertInto('watched_spans')
        .values({ journal: this.journal, began: from, ended: to })
        .onConflict((conflict) =>
          conflict
            .columns(['journal', 'began'])
            .doUpdateSet({ ended: to })
            .where('watched_spans.ended', '<', to),
        )
        .execute(),
    );
  }

  read(): Promise<Watched> {
    return this.database.read(async (db) => ({
      spans: await db
        .selectFrom('watched_spans')
        .select(['began as from', 'ended as to'])
        .where('journal', '=', this.journal)
        .orderBy('began')
        .execute(),
      ...(await db
        .selectFrom('journals')
        .select(['pruned_to as prunedTo', 'routine_pruned_to as routinePrunedTo'])
        .where('id', '=', this.journal)
        .executeTakeFirstOrThrow()),
    }));
  }
}
