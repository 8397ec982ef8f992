import type { FleetItem } from '@/lib/model/api/fleet';
import type { Database } from './database';

const RETENTION_MS = 30 * 86_400_000;

/** What one server last said of one cluster. */
export interface FleetReport {
  /** Of `kube-system`, unless that has not been read. */
  uid?: string;
  item: FleetItem & { url: string };
}

/** The last word of every server on this database. Replicas that share an address share a row. */
export class FleetStore {
  constructor(private readonly database: Database) {}

  async put({ uid = '', item }: FleetReport): Promise<void> {
    const news = { seen_at: Date.parse(item.seenAt), item: JSON.stringify(item) };
    await this.database.write((db) =>
      db
        .insertInto('fleet')
        .values({ name: item.name, url: item.url, cluster_uid: uid, ...news })
        .onConflict((conflict) => conflict.columns(['name', 'url', 'cluster_uid']).doUpdateSet(news))
        .execute(),
    );
  }

  /** Newest first. */
  async all(): Promise<FleetReport[]> {
    const rows = await this.database.read((db) =>
      db.selectFrom('fleet').select(['cluster_uid', 'item']).orderBy('seen_at', 'desc').execute(),
    );
    return rows.map((row) => ({
      uid: row.cluster_uid || undefined,
      item: JSON.parse(row.item) as FleetReport['item'],
    }));
  }

  async prune(now: number): Promise<void> {
    await this.database.write((db) =>
      db
        .deleteFrom('fleet')
        .where('seen_at', '<', now - RETENTION_MS)
        .execute(),
    );
  }
}
