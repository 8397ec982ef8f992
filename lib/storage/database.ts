import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely } from 'kysely';
import { isProblem, Problem } from '@/lib/model/errors/problem';
import { type Backend, NothingStored } from './backend';
import { migrate } from './migrations';
import type { Tables } from './tables';

const BUSY_RETRIES = 40;
const BUSY_PAUSE_MS = 100;

export type Query<Result> = (db: Kysely<Tables>) => Promise<Result>;

interface Session {
  db: Kysely<Tables>;
  migrated: Promise<boolean>;
  running: Set<Promise<unknown>>;
}

/** Opens on first use and again after a failure, so it recovers by itself. It rejects only with a `Problem`. */
export class Database {
  /** Why the last write failed, until one succeeds. */
  trouble: Problem | undefined;
  private session: Session | undefined;
  private closed = false;

  /** `onTrouble` hears when writes begin to fail and when they work again. */
  constructor(
    private readonly backend: Backend,
    private readonly onTrouble: (trouble: Problem | undefined) => void,
  ) {}

  async read<Result>(query: Query<Result>): Promise<Result> {
    for (let attempt = 0; ; attempt++) {
      if (this.closed) throw new Problem(503, 'Ownerscope is shutting down.');
      const session = (this.session ??= this.open());
      const running = session.migrated.then(() => query(session.db));
      session.running.add(running);
      try {
        return await running;
      } catch (error) {
        if (isProblem(error)) throw error;
        const isMigrated = await session.migrated.catch(() => undefined);
        if (this.backend.needsReopening(error) || !isMigrated) void this.retire(session);
        // The table is one that its server, an older one, does not have.
        if (this.backend.isForReading && isMigrated === false) throw new NothingStored(this.backend.place);
        if (attempt === 0 && this.backend.isReadOnly(error)) continue;
        if (!this.backend.isBusy(error) || attempt === BUSY_RETRIES) throw this.backend.explain(error);
      } finally {
        session.running.delete(running);
      }
      await sleep(BUSY_PAUSE_MS);
    }
  }

  /** One transaction, durable when it resolves. */
  async write<Result>(query: Query<Result>): Promise<Result> {
    if (this.backend.isForReading) throw new Problem(403, `${this.backend.place} is open for reading only.`);
    try {
      const result = await this.read((db) => db.transaction().execute(query));
      this.report(undefined);
      return result;
    } catch (error) {
      if (isProblem(error) && !this.closed) this.report(error);
      throw error;
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    if (this.session) await this.retire(this.session);
  }

  private open(): Session {
    const db = new Kysely<Tables>({ dialect: this.backend.dialect() });
    const session: Session = { db, migrated: migrate(db, this.backend), running: new Set() };
    session.migrated.catch(() => this.retire(session));
    return session;
  }

  private async retire(session: Session): Promise<void> {
    if (this.session !== session) return;
    this.session = undefined;
    await Promise.allSettled(session.running);
    // It is being given up, most often because it is broken already.
    await session.db.destroy().catch(() => undefined);
  }

  private report(trouble: Problem | undefined): void {
    if (trouble?.message !== this.trouble?.message) this.onTrouble(trouble);
    this.trouble = trouble;
  }
}
