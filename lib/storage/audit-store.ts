import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Kysely, sql } from 'kysely';
import type {
  AuditIntent,
  AuditEntry,
  AuditFilter,
  AuditResult,
  ClusterIdentity,
} from '@/lib/model/actions/audit';
import type { OwnWrite } from '@/lib/model/history/change';
import { compareText } from '@/lib/model/objects/ref';
import type { Database } from './database';
import { GroupCommit } from './group-commit';
import { appendOwnWrites } from './history-store';
import { cursorOf, isAfterCursor, type Listed, matchesWords, searchText } from './listing';
import type { Tables } from './tables';

const RETRY_MS = 2_000;
/** An entry with no outcome that is older than this belongs to a server that has stopped. */
const IN_FLIGHT_MS = 10_000;
const POLL_MS = 50;
/** More than a row shows, so the caller must check the words again, against what its reader may see. */
const SEARCHED = sql`search || lower(draft) || lower(cluster_name) || coalesce(outcome, 'no outcome')`;

export interface AuditStart {
  cluster: ClusterIdentity;
  /** What the cluster's history is filed under. */
  clusterKey: string;
  intent: AuditIntent;
  ownWrites: readonly OwnWrite[];
}

/** An act that is over once it is recorded, since it sends nothing to a cluster. */
export type FinishedEntry = Pick<AuditStart, 'cluster' | 'intent'> & { result: AuditResult };

interface Completion {
  id: string;
  at: number;
  result: AuditResult;
}

function rowOf(id: string, { cluster, intent }: Pick<AuditStart, 'cluster' | 'intent'>): Tables['audit'] {
  const { action, object, user } = intent;
  return {
    id,
    cluster_name: cluster.name,
    cluster_uid: cluster.uid ?? null,
    batch: intent.batch,
    user_name: user,
    action_type: action.type,
    object_uid: object.uid,
    namespace: object.namespace ?? null,
    search: searchText(object.kind, `${object.namespace ?? ''}/${object.name}`, action.finalizer, user),
    started_at: Date.now(),
    draft: JSON.stringify(intent),
    outcome: null,
    completed_at: null,
    result: null,
  };
}

function columnsOf({ at, result }: Omit<Completion, 'id'>): Partial<Tables['audit']> {
  return { outcome: result.outcome, completed_at: at, result: JSON.stringify(result) };
}

export async function addFinishedEntry(db: Kysely<Tables>, entry: FinishedEntry): Promise<void> {
  const row = rowOf(randomUUID(), entry);
  await db
    .insertInto('audit')
    .values({ ...row, ...columnsOf({ at: row.started_at, result: entry.result }) })
    .execute();
}

function actionIn(intent: string): string {
  return JSON.stringify((JSON.parse(intent) as AuditIntent).action);
}

function entryOf(row: Tables['audit']): AuditEntry {
  return {
    id: row.id,
    cluster: { name: row.cluster_name, uid: row.cluster_uid ?? undefined },
    startedAt: new Date(row.started_at).toISOString(),
    completedAt: row.completed_at === null ? undefined : new Date(row.completed_at).toISOString(),
    ...(JSON.parse(row.draft) as AuditIntent),
    ...(row.result === null ? undefined : (JSON.parse(row.result) as AuditResult)),
  };
}

/** The audit log of every cluster. Entries are never pruned. */
export class AuditStore {
  private readonly beginnings = new GroupCommit<[string, AuditStart]>((group) => this.insert(group));
  private readonly completions = new GroupCommit<Completion>((group) => this.update(group));
  private readonly unstored: Completion[] = [];
  private retry: NodeJS.Timeout | undefined;

  constructor(private readonly database: Database) {}

  async begin(beginning: AuditStart): Promise<string> {
    const id = randomUUID();
    await this.beginnings.add([id, beginning]);
    return id;
  }

  /** Resolves to whether the result is stored. One that is not is tried again until it is. */
  complete(id: string, result: AuditResult): Promise<boolean> {
    return this.store({ id, result, at: Date.now() });
  }

  /** It waits for the entries that began before it, and they never wait for it, so exactly one of them is first. */
  async wasDoneByAnother(id: string): Promise<boolean> {
    for (;;) {
      const rivals = await this.database.read((db) =>
        db
          .selectFrom('audit as own')
          .innerJoin('audit as other', 'other.object_uid', 'own.object_uid')
          .select(['other.id', 'other.outcome', 'other.started_at', 'other.draft as intent'])
          .select(['own.started_at as ownStart', 'own.draft as ownIntent'])
          .where('own.id', '=', id)
          .where('other.id', '!=', id)
          .where(sql<boolean>`coalesce(other.completed_at, own.started_at) >= own.started_at`)
          .execute(),
      );
      const alike = rivals.filter(({ intent, ownIntent }) => actionIn(intent) === actionIn(ownIntent));
      if (alike.some(({ outcome }) => outcome === 'done')) return true;
      const isAwaited = alike.some(
        (other) =>
          other.outcome === null &&
          Date.now() - other.started_at < IN_FLIGHT_MS &&
          (other.started_at - other.ownStart || compareText(other.id, id)) < 0,
      );
      if (!isAwaited) return false;
      await sleep(POLL_MS);
    }
  }

  /** `objectUids` narrows it to the actions that wrote to one of some objects, with all their other writes. */
  async list(
    filter: AuditFilter & { objectUids?: readonly string[] },
    limit: number,
    cursor?: string,
  ): Promise<Listed<AuditEntry>[]> {
    const { q, cluster, outcome, since, until, objectUids } = filter;
    const exact = {
      user_name: filter.user,
      action_type: filter.type,
      namespace: filter.namespace,
      object_uid: filter.uid,
      batch: filter.batch,
    };
    const rows = await this.database.read((db) => {
      let query = db
        .selectFrom('audit')
        .selectAll()
        .where((where) => where.and(exact));
      if (q) query = query.where(matchesWords(q, SEARCHED));
      if (cluster) query = query.where((where) => where.or({ cluster_name: cluster, cluster_uid: cluster }));
      if (outcome === 'pending') query = query.where('outcome', 'is', null);
      else if (outcome) query = query.where('outcome', '=', outcome);
      if (since) query = query.where('started_at', '>=', Date.parse(since));
      if (until) query = query.where('started_at', '<=', Date.parse(until));
      if (objectUids)
        query = query.where(
          'batch',
          'in',
          db.selectFrom('audit').select('batch').where('object_uid', 'in', objectUids),
        );
      if (cursor) query = query.where(isAfterCursor('started_at', cursor));
      return query.orderBy('started_at', 'desc').orderBy('id', 'desc').limit(limit).execute();
    });
    return rows.map((row) => ({ item: entryOf(row), cursor: cursorOf(row.started_at, row.id) }));
  }

  /** Waits for what is queued, and gives results that could not be stored another try. */
  async flush(): Promise<void> {
    clearTimeout(this.retry);
    this.retry = undefined;
    await Promise.all(this.unstored.splice(0).map((completion) => this.store(completion)));
    await this.beginnings.idle();
    await this.completions.idle();
  }

  private async store(completion: Completion): Promise<boolean> {
    try {
      await this.completions.add(completion);
      return true;
    } catch {
      this.unstored.push(completion);
      this.retry ??= setTimeout(() => void this.flush(), RETRY_MS).unref();
      return false;
    }
  }

  private insert(group: [string, AuditStart][]): Promise<void> {
    const byCluster = Map.groupBy(group, ([, { clusterKey }]) => clusterKey);
    return this.database.write(async (db) => {
      await db
        .insertInto('audit')
        .values(group.map(([id, beginning]) => rowOf(id, beginning)))
        .execute();
      for (const [clusterKey, members] of byCluster) {
        const writes = members.flatMap(([, { ownWrites }]) => ownWrites);
        await appendOwnWrites(db, clusterKey, writes);
      }
    });
  }

  private update(group: Completion[]): Promise<void> {
    return this.database.write(async (db) => {
      for (const { id, ...completion } of group) {
        await db.updateTable('audit').set(columnsOf(completion)).where('id', '=', id).execute();
      }
    });
  }
}
