import { type ColumnDefinitionBuilder, type Kysely, PostgresAdapter, sql } from 'kysely';

/** A deletion's kind, place and name in one text. Queries must spell it as the index does. */
export const WORDS = sql<string>`lower(kind || '/' || place || '/' || name)`;

/** The same goes for this. With `= 0`, SQLite would take the index of times, which does not hold the words. */
export const IS_NOTABLE = sql<boolean>`routine <> 1`;

export interface JournalTables {
  /** One for each cluster. Its row lock makes replicas write in turn. */
  journals: {
    /** Small, since every row and index of the other tables holds it. */
    id: number;
    cluster_key: string;
    cluster_name: string;
    /** The `--history` of the last server that wrote it, so that no other prunes it sooner. */
    kept_for: number;
    pruned_to: number;
    /** Of routine deletions and earlier states, which go first. */
    routine_pruned_to: number;
  };
  deletions: {
    journal: number;
    /** A digest of the UID, which takes a fifth of its room in an index. */
    id: number;
    cascade_id: number;
    /** With `routine`, the same for all of a cascade. */
    at: number;
    routine: number;
    kind: string;
    place: string;
    name: string;
    created_at: number;
    gone_at: number | null;
    rest: string;
    requester: string | null;
  };
  earlier_states: {
    journal: number;
    id: number;
    revision: string;
    place: string;
    created_at: number;
    at: number;
    state: string;
  };
  /** Requests that have not met their deletion yet. */
  deletion_requests: { journal: number; id: string; name: string; stored_at: number; request: string };
  watched_spans: { journal: number; began: number; ended: number };
}

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function addJournals(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  // A range of names is a prefix only where text is ordered by its bytes.
  const byteOrdered = db.getExecutor().adapter instanceof PostgresAdapter ? sql`text collate "C"` : 'text';

  await schema
    .createTable('journals')
    .addColumn('id', 'integer', (column) => column.notNull().primaryKey())
    .addColumn('cluster_key', 'text', (column) => column.notNull().unique())
    .addColumn('cluster_name', 'text', required)
    .addColumn('kept_for', 'bigint', required)
    .addColumn('pruned_to', 'bigint', required)
    .addColumn('routine_pruned_to', 'bigint', required)
    .execute();

  await schema
    .createTable('deletions')
    .addColumn('id', 'bigint', required)
    .addColumn('cascade_id', 'bigint', required)
    .addColumn('at', 'bigint', required)
    .addColumn('created_at', 'bigint', required)
    .addColumn('gone_at', 'bigint')
    .addColumn('journal', 'integer', required)
    .addColumn('routine', 'smallint', required)
    .addColumn('kind', 'text', required)
    .addColumn('place', 'text', required)
    .addColumn('name', byteOrdered, required)
    .addColumn('rest', 'text', required)
    .addColumn('requester', 'text')
    .addPrimaryKeyConstraint('deletions_key', ['journal', 'id'])
    .execute();
  await schema
    .createIndex('deletions_by_time')
    .on('deletions')
    .columns(['journal', 'routine', 'at', 'cascade_id'])
    .execute();
  await schema.createIndex('deletions_by_name').on('deletions').columns(['journal', 'name']).execute();
  await schema
    .createIndex('deletions_by_place')
    .on('deletions')
    .columns(['journal', 'place', 'gone_at', 'created_at'])
    .execute();
  await sql`create index deletions_by_words on deletions (journal, at, cascade_id, ${WORDS}) where ${IS_NOTABLE}`.execute(
    db,
  );

  await schema
    .createTable('earlier_states')
    .addColumn('id', 'bigint', required)
    .addColumn('created_at', 'bigint', required)
    .addColumn('at', 'bigint', required)
    .addColumn('journal', 'integer', required)
    .addColumn('revision', 'text', required)
    .addColumn('place', 'text', required)
    .addColumn('state', 'text', required)
    .addPrimaryKeyConstraint('earlier_states_key', ['journal', 'id', 'revision'])
    .execute();
  await schema
    .createIndex('earlier_states_by_time')
    .on('earlier_states')
    .columns(['journal', 'at'])
    .execute();
  await schema
    .createIndex('earlier_states_by_place')
    .on('earlier_states')
    .columns(['journal', 'place', 'at', 'created_at'])
    .execute();

  await schema
    .createTable('deletion_requests')
    .addColumn('journal', 'integer', required)
    .addColumn('id', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('stored_at', 'bigint', required)
    .addColumn('request', 'text', required)
    .addPrimaryKeyConstraint('deletion_requests_key', ['journal', 'id'])
    .execute();
  await schema
    .createIndex('deletion_requests_by_name')
    .on('deletion_requests')
    .columns(['journal', 'name'])
    .execute();

  await schema
    .createTable('watched_spans')
    .addColumn('journal', 'integer', required)
    .addColumn('began', 'bigint', required)
    .addColumn('ended', 'bigint', required)
    .addPrimaryKeyConstraint('watched_spans_key', ['journal', 'began'])
    .execute();
}
