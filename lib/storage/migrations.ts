import { type ColumnDefinitionBuilder, type Kysely, type Migration, Migrator, sql } from 'kysely';
import { Problem } from '@/lib/model/errors/problem';
import { type Backend, NothingStored } from './backend';
import { addJournals } from './journal/schema';

const MIGRATION_TABLE = 'schema_migrations';
const LOCK_TABLE = `${MIGRATION_TABLE}_lock`;

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().primaryKey();

async function createFirstSchema({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('incidents')
    .addColumn('id', 'text', key)
    .addColumn('owner', 'text', required)
    .addColumn('title', 'text', required)
    .addColumn('notes', 'text', required)
    .addColumn('captured_at', 'bigint', required)
    .addColumn('revision', 'integer', required)
    .addColumn('search', 'text', required)
    .addColumn('header', 'text', required)
    .addColumn('evidence', 'text', required)
    .execute();
  await schema.createIndex('incidents_by_time').on('incidents').columns(['captured_at', 'id']).execute();

  await schema
    .createTable('audit')
    .addColumn('id', 'text', key)
    .addColumn('cluster_name', 'text', required)
    .addColumn('cluster_uid', 'text')
    .addColumn('batch', 'text', required)
    .addColumn('user_name', 'text', required)
    .addColumn('action_type', 'text', required)
    .addColumn('object_uid', 'text', required)
    .addColumn('namespace', 'text')
    .addColumn('search', 'text', required)
    .addColumn('started_at', 'bigint', required)
    .addColumn('outcome', 'text')
    .addColumn('completed_at', 'bigint')
    .addColumn('draft', 'text', required)
    .addColumn('result', 'text')
    .execute();
  await schema.createIndex('audit_by_time').on('audit').columns(['started_at', 'id']).execute();
  await schema.createIndex('audit_by_object').on('audit').column('object_uid').execute();

  await schema
    .createTable('changes')
    .addColumn('cluster_key', 'text', required)
    .addColumn('object_uid', 'text', required)
    .addColumn('revision', 'text', required)
    .addColumn('tier', 'text', required)
    .addColumn('at', 'bigint', required)
    .addColumn('change', 'text', required)
    .addPrimaryKeyConstraint('changes_key', ['cluster_key', 'object_uid', 'revision'])
    .execute();
  await schema
    .createIndex('changes_by_time')
    .on('changes')
    .columns(['cluster_key', 'tier', 'at', 'object_uid', 'revision'])
    .execute();

  await schema
    .createTable('own_writes')
    .addColumn('cluster_key', 'text', required)
    .addColumn('sequence', 'bigint', required)
    .addColumn('at', 'bigint', required)
    .addColumn('writes', 'text', required)
    .addPrimaryKeyConstraint('own_writes_key', ['cluster_key', 'sequence'])
    .execute();
  await schema
    .createTable('own_write_sequences')
    .addColumn('cluster_key', 'text', key)
    .addColumn('sequence', 'bigint', required)
    .execute();
}

async function addAcquaintances({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('acquaintances')
    .addColumn('cluster_key', 'text', required)
    .addColumn('subject', 'text', required)
    .addColumn('at', 'bigint', required)
    .addColumn('acquaintance', 'text', required)
    .addPrimaryKeyConstraint('acquaintances_key', ['cluster_key', 'subject'])
    .execute();
}

async function addManifests({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('manifests')
    .addColumn('batch', 'text', required)
    .addColumn('object_uid', 'text', required)
    .addColumn('cluster_name', 'text', required)
    .addColumn('cluster_uid', 'text')
    .addColumn('saved_at', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .addColumn('saved', 'text', required)
    .addPrimaryKeyConstraint('manifests_key', ['batch', 'object_uid'])
    .execute();
  await schema.createIndex('manifests_by_object').on('manifests').column('object_uid').execute();
  await schema.createIndex('manifests_by_expiry').on('manifests').column('expires_at').execute();
}

async function addSightings({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('ledgers')
    .addColumn('cluster_key', 'text', key)
    .addColumn('revision', 'bigint', required)
    .addColumn('read_scopes', 'text')
    .addColumn('posts_after', 'bigint', required)
    .execute();
  await schema
    .createTable('sightings')
    .addColumn('cluster_key', 'text', required)
    .addColumn('id', 'text', required)
    .addColumn('revision', 'bigint', required)
    .addColumn('resolved_at', 'bigint')
    .addColumn('sighting', 'text', required)
    .addPrimaryKeyConstraint('sightings_key', ['cluster_key', 'id'])
    .execute();
  await schema
    .createIndex('sightings_by_revision')
    .on('sightings')
    .columns(['cluster_key', 'revision'])
    .execute();
  await schema
    .createTable('outbox')
    .addColumn('id', 'text', key)
    .addColumn('cluster_key', 'text', required)
    .addColumn('at', 'bigint', required)
    .addColumn('notices', 'text', required)
    .execute();
  await schema
    .createTable('fleet')
    .addColumn('name', 'text', required)
    .addColumn('url', 'text', required)
    .addColumn('cluster_uid', 'text', required)
    .addColumn('seen_at', 'bigint', required)
    .addColumn('item', 'text', required)
    .addPrimaryKeyConstraint('fleet_key', ['name', 'url', 'cluster_uid'])
    .execute();
}

/** A name begins with the schema version that it leads to. Never change one that has been released. */
const MIGRATIONS: Record<string, Migration> = {
  '0001-first-schema': { up: createFirstSchema },
  '0002-acquaintances': { up: addAcquaintances },
  '0003-manifests': { up: addManifests },
  '0004-sightings': { up: addSightings },
  '0005-journals': { up: addJournals },
};

export class NewerSchema extends Problem {
  constructor(place: string, migration: string) {
    super(
      503,
      `${place} has schema version ${Number.parseInt(migration, 10) || migration}, and this Ownerscope knows only up to version ${Object.keys(MIGRATIONS).length}. ` +
        'It was left untouched. Upgrade Ownerscope, or use another --data-dir or --database-url.',
    );
  }
}

/** The names of the migrations that have run. It writes nothing, so a read-only database still opens. */
async function applied<Schema>(db: Kysely<Schema>, place: string, schema?: string): Promise<string[]> {
  try {
    const table = schema === undefined ? sql.id(MIGRATION_TABLE) : sql.id(schema, MIGRATION_TABLE);
    const { rows } = await sql<{ name: string }>`select name from ${table}`.execute(db);
    if (rows.every(({ name }) => /^\d{4}-/.test(name))) return rows.map(({ name }) => name).sort();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === '42P01' || message.startsWith('no such table')) return [];
    if (code !== '42703') throw error;
  }
  throw new Problem(
    503,
    `${place} has another program's ${MIGRATION_TABLE} table in the schema ${schema ?? ''}. Create a schema for Ownerscope, and add options=-csearch_path%3DNAME to --database-url.`,
  );
}

/** Migrations run in one transaction under a lock, so replicas may start together. False if it is read-only and behind. */
export async function migrate<Schema>(db: Kysely<Schema>, backend: Backend): Promise<boolean> {
  const { place } = backend;
  // Many programs have a table of this name, and Kysely would take one in any schema for its own. Few have the lock.
  const schema = await backend.schemaOf?.(db, LOCK_TABLE);
  const names = await applied(db, place, schema);
  const unknown = names.findLast((name) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown !== undefined) throw new NewerSchema(place, unknown);
  if (names.length === Object.keys(MIGRATIONS).length) return true;
  if (backend.isForReading && names.length === 0) throw new NothingStored(place);
  if (backend.isForReading) return false;

  const { error } = await new Migrator({
    db,
    migrationTableName: MIGRATION_TABLE,
    migrationLockTableName: LOCK_TABLE,
    migrationTableSchema: schema,
    provider: { getMigrations: () => Promise.resolve(MIGRATIONS) },
  }).migrateToLatest();
  // Later versions only add tables, so what a database holds opens even where it cannot be migrated.
  if (error instanceof Error && !(names.length > 0 && /read-?only/i.test(error.message))) throw error;
  return error === undefined;
}
