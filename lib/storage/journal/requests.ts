import type { DeletionRequest } from '@/lib/model/history/deletion';
import type { Database } from '../database';
import { inChunks } from '../chunks';

/** The requests of one cluster that have not met their deletion yet. An object may be terminating for days. */
export class RequestStore {
  constructor(
    private readonly database: Database,
    private readonly journal: number,
  ) {}

  async add(requests: readonly DeletionRequest[]): Promise<void> {
    const { journal } = this;
    await inChunks(requests, (chunk) => {
      const rows = chunk.map((request) => {
        const { id, name } = request;
        return { journal, id, name, stored_at: Date.now(), request: JSON.stringify(request) };
      });
      return this.database.write((db) =>
        db
          .insertInto('deletion_requests')
          .values(rows)
          .onConflict((conflict) => conflict.doNothing())
          .execute(),
      );
    });
  }

  async hasAny(): Promise<boolean> {
    const rows = await this.database.read((db) =>
      db.selectFrom('deletion_requests').select('id').where('journal', '=', this.journal).limit(1).execute(),
    );
    return rows.length > 0;
  }

  async named(names: readonly string[]): Promise<DeletionRequest[]> {
    return (await inChunks(names, (chunk) => this.list('name', 'in', chunk))).flat();
  }

  /** By this machine's clock. */
  storedBefore(moment: number): Promise<DeletionRequest[]> {
    return this.list('stored_at', '<', moment);
  }

  async remove(requests: readonly DeletionRequest[]): Promise<void> {
    await inChunks(
      requests.map(({ id }) => id),
      (ids) =>
        this.database.write((db) =>
          db
            .deleteFrom('deletion_requests')
            .where('journal', '=', this.journal)
            .where('id', 'in', ids)
            .execute(),
        ),
    );
  }

  private async list(
    ...[column, operator, value]: ['name', 'in', string[]] | ['stored_at', '<', number]
  ): Promise<DeletionRequest[]> {
    const rows = await this.database.read((db) =>
      db
        .selectFrom('deletion_requests')
        .select('request')
        .where('journal', '=', this.journal)
        .where(column, operator, value)
        .execute(),
    );
    return rows.map(({ request }) => JSON.parse(request) as DeletionRequest);
  }
}
