import { type Acquaintance, acquaintanceKey, acquaintanceSchema } from '@/lib/model/controllers/acquaintance';
import type { Database } from './database';

/** An object can hold a finalizer long after its controller was last seen. */
const RETENTION_MS = 400 * 86_400_000;
const CHUNK = 500;

/** What has been learned of one cluster's controllers. */
export class AcquaintanceStore {
  constructor(
    private readonly database: Database,
    private readonly clusterKey: string,
  ) {}

  /** Of two replicas' word on one subject, the later stays. */
  async put(acquaintances: readonly Acquaintance[]): Promise<void> {
    const rows = acquaintances
      .map((one) => ({
        cluster_key: this.clusterKey,
        subject: acquaintanceKey(one),
        at: Math.round(one.at),
        acquaintance: JSON.stringify(one),
      }))
      // Replicas that write the same rows in the same order cannot deadlock.
      .sort((a, b) => a.subject.localeCompare(b.subject));
    for (let start = 0; start < rows.length; start += CHUNK) {
      await this.database.write((db) =>
        db
          .insertInto('acquaintances')
          .values(rows.slice(start, start + CHUNK))
          .onConflict((conflict) =>
            conflict
              .columns(['cluster_key', 'subject'])
              .doUpdateSet((row) => ({
                at: row.ref('excluded.at'),
                acquaintance: row.ref('excluded.acquaintance'),
              }))
              .whereRef('excluded.at', '>', 'acquaintances.at'),
          )
          .execute(),
      );
    }
  }

  async all(): Promise<Acquaintance[]> {
    const rows = await this.database.read((db) =>
      db
        .selectFrom('acquaintances')
        .select('acquaintance')
        .where('cluster_key', '=', this.clusterKey)
        .execute(),
    );
    return rows.map(({ acquaintance }) => acquaintanceSchema.parse(JSON.parse(acquaintance)));
  }

  async prune(now: number): Promise<void> {
    await this.database.write((db) =>
      db
        .deleteFrom('acquaintances')
        .where('at', '<', Math.round(now) - RETENTION_MS)
        .execute(),
    );
  }
}
