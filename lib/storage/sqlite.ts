import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDriver,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { type Backend, NothingStored, storable } from './backend';

const RESULT = { busy: 5, readOnly: 8, ioError: 10, corrupt: 11, full: 13, notADatabase: 26 };
/** Waiting for a lock blocks the event loop, so it is short, and the work is tried again later. */
const LOCK_WAIT_MS = 20;

/**
 * It keeps SQLite's rollback journal, with a full sync at each commit. Unlike a write-ahead log, that can be read
 * on a full or read-only disk and works on a network volume.
 */
function open(file: string, readOnly: boolean): SqliteDatabase & { readonly inTransaction: boolean } {
  if (!existsSync(file)) {
    if (readOnly) throw new NothingStored(file);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'a', 0o600));
  }
  const db = new DatabaseSync(file, { timeout: LOCK_WAIT_MS, readOnly });
  const bound = (parameters: readonly unknown[]): SQLInputValue[] =>
    parameters.map(storable) as SQLInputValue[];
  return {
    get inTransaction() {
      return db.isTransaction;
    },
    close: () => db.close(),
    prepare(text) {
      const statement = db.prepare(text);
      return {
        reader: statement.columns().length > 0,
        all: (parameters) => statement.all(...bound(parameters)),
        run: (parameters) => statement.run(...bound(parameters)),
        iterate: (parameters) => statement.iterate(...bound(parameters)),
      };
    },
  };
}

/** Takes the write lock at once, so that two processes on one file cannot both begin the same migration. */
class LockingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

/** So that a migration that is killed half-way leaves nothing behind. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

/** SQLite's primary result code, or the system's name for the error. */
function codeOf(error: unknown): number | string | undefined {
  const { errcode, code } = error as { errcode?: number; code?: string };
  return errcode === undefined ? code : errcode & 0xff;
}

function explain(error: unknown, file: string): Problem {
  const problem = (status: number, trouble: string, advice: string): Problem =>
    new Problem(status, `${trouble} (${messageOf(error)}). ${advice}`, { cause: error });
  switch (codeOf(error)) {
    case RESULT.full:
    case 'ENOSPC':
    case 'EDQUOT':
      return problem(507, `The disk that holds ${file} is full`, 'Free some space and try again.');
    case RESULT.ioError:
      return problem(507, `The disk that holds ${file} is full or failing`, 'Check it and try again.');
    case RESULT.readOnly:
    case 'EROFS':
    case 'EACCES':
    case 'EPERM':
      return problem(503, `${file} is read-only`, 'Make it writable, or use another --data-dir.');
    case RESULT.busy:
      return problem(503, `${file} is locked by another process`, 'Try again when that has finished.');
    case RESULT.corrupt:
    case RESULT.notADatabase:
      return problem(503, `${file} is damaged`, 'Restore it from a backup, or move it away to start afresh.');
    default:
      return problem(503, `${file} cannot be used`, 'Check that --data-dir is a writable folder.');
  }
}

export function sqliteBackend(dataDir: string, isForReading = false): Backend {
  const file = resolve(dataDir, 'ownerscope.db');
  const isBusy = (error: unknown): boolean => codeOf(error) === RESULT.busy;
  return {
    place: file,
    isForReading,
    dialect: (): Dialect => ({
      createDriver: () => new LockingDriver({ database: () => Promise.resolve(open(file, isForReading)) }),
      createAdapter: () => new TransactionalAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    }),
    isBusy,
    isReadOnly: (error) => codeOf(error) === RESULT.readOnly,
    // The file may have been repaired or replaced.
    needsReopening: (error) => !isBusy(error),
    explain: (error) => explain(error, file),
  };
}
