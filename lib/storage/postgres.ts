import {
  CompiledQuery,
  type DatabaseConnection,
  type Kysely,
  PostgresDialect,
  PostgresQueryCompiler,
  type QueryCompiler,
  sql,
} from 'kysely';
import pg from 'pg';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { type Backend, storable } from './backend';
import { type Tls, tlsAttempts, withoutTls } from './postgres-tls';

const SQLSTATE = {
  diskFull: '53100',
  readOnly: '25006',
  noPrivilege: '42501',
  deadlock: '40P01',
  notAdmitted: '28000',
};
const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET)/;

class StorableCompiler extends PostgresQueryCompiler {
  protected override addParameter(parameter: unknown): void {
    super.addParameter(storable(parameter));
  }
}

class StorableDialect extends PostgresDialect {
  override createQueryCompiler(): QueryCompiler {
    return new StorableCompiler();
  }
}

function createPool(databaseUrl: string, ssl: Tls): pg.Pool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: withoutTls(databaseUrl),
    ssl,
    ...(new URL(databaseUrl).searchParams.get('sslnegotiation') === 'direct' && { sslnegotiation: 'direct' }),
    types,
    max: 5,
    application_name: 'ownerscope',
    keepAlive: true,
    connectionTimeoutMillis: 5_000,
    query_timeout: 15_000,
  });
  // A broken connection fails its next query. Unheard, the event would end the process.
  const leaveToNextQuery = (): void => undefined;
  return pool.on('error', leaveToNextQuery).on('connect', (client) => client.on('error', leaveToNextQuery));
}

/** A replica that vanishes inside a transaction must not keep its locks from the others. */
async function onCreateConnection(connection: DatabaseConnection): Promise<void> {
  await connection.executeQuery(CompiledQuery.raw("set idle_in_transaction_session_timeout = '10s'"));
}

async function schemaOf<Schema>(db: Kysely<Schema>, table: string): Promise<string | undefined> {
  const { rows } = await sql<{ name: string | null }>`select coalesce(
    (select nspname from pg_namespace join pg_class on pg_namespace.oid = relnamespace where pg_class.oid = to_regclass(${table})),
    current_schema()
  ) as name`.execute(db);
  return rows[0]?.name ?? undefined;
}

function codeOf(error: unknown): string | undefined {
  return error instanceof pg.DatabaseError ? error.code : undefined;
}

function isAboutTls(error: unknown): boolean {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return UNTRUSTED.test(code) || message.includes('does not support SSL');
}

/** A pool on the first way of connecting that the server takes. */
async function openPool(databaseUrl: string): Promise<pg.Pool> {
  const failures: unknown[] = [];
  for (const tls of tlsAttempts(new URL(databaseUrl))) {
    const pool = createPool(databaseUrl, tls);
    try {
      (await pool.connect()).release();
      return pool;
    } catch (error) {
      await pool.end();
      failures.push(error);
      if (!isAboutTls(error) && codeOf(error) !== SQLSTATE.notAdmitted) throw error;
    }
  }
  // Where both ways fail, what the server itself said tells more.
  throw failures.findLast(codeOf) ?? failures[0];
}

function explain(error: unknown, place: string): Problem {
  const reason = error instanceof AggregateError ? error.errors.map(messageOf).join('; ') : messageOf(error);
  const problem = (status: number, trouble: string, advice: string): Problem =>
    new Problem(status, `${place} ${trouble} (${reason}). ${advice}`, { cause: error });
  const code = codeOf(error);
  if (code === SQLSTATE.diskFull) return problem(507, 'has a full disk', 'Free some space and try again.');
  if (code === SQLSTATE.readOnly) return problem(503, 'is read-only', 'Point --database-url at the primary.');
  if (code === SQLSTATE.noPrivilege) {
    return problem(503, 'refused the request', 'Let its user create and write tables.');
  }
  if (error instanceof Error && isAboutTls(error)) {
    const advice =
      'Give its CA as sslrootcert=FILE in --database-url. Every sslmode checks the certificate and its name, unless the URL has uselibpqcompat=true, which gives each the meaning that it has to psql.';
    return problem(503, 'could not be verified', advice);
  }
  return problem(503, 'is not available', 'Check that it is running, and that --database-url is right.');
}

export function postgresBackend(databaseUrl: string, isForReading = false): Backend {
  const url = URL.parse(databaseUrl);
  if (!url || !['postgres:', 'postgresql:'].includes(url.protocol)) {
    throw new Problem(
      400,
      '--database-url must look like postgres://USER:PASSWORD@HOST:5432/DATABASE, with special characters percent-encoded.',
    );
  }
  const place = `PostgreSQL at ${url.host}${url.pathname}`;
  return {
    place,
    isForReading,
    schemaOf,
    dialect: () => new StorableDialect({ pool: () => openPool(databaseUrl), onCreateConnection }),
    isBusy: (error) => codeOf(error) === SQLSTATE.deadlock,
    isReadOnly: (error) => codeOf(error) === SQLSTATE.readOnly,
    // A query that timed out still occupies its connection, and after a failover the pool may lead to a standby.
    needsReopening: (error) => [undefined, SQLSTATE.readOnly].includes(codeOf(error)),
    explain: (error) => explain(error, place),
  };
}
