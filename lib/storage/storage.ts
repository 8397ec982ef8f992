import { AcquaintanceStore } from './acquaintance-store';
import envPaths from 'env-paths';
import { isProblem, type Problem } from '@/lib/model/errors/problem';
import { AuditStore } from './audit-store';
import { Database } from './database';
import { FleetStore } from './fleet-store';
import { HistoryStore } from './history-store';
import { IncidentStore } from './incident-store';
import { LedgerStore } from './ledger-store';
import { Journals } from './journal/journals';
import { ManifestStore } from './manifest-store';
import { NewerSchema } from './migrations';
import { Outbox } from './outbox';
import { postgresBackend } from './postgres';
import { sqliteBackend } from './sqlite';

export interface StorageOptions {
  /** Defaults to the platform's folder for user data. Not used with `databaseUrl`. */
  dataDir?: string;
  databaseUrl?: string;
}

/** Incidents, the audit log and ownership history. Whatever fails rejects with a `Problem` that says what to do. */
export class Storage {
  /** The file, or the database without its credentials. */
  readonly place: string;
  readonly incidents: IncidentStore;
  readonly audit: AuditStore;
  readonly manifests: ManifestStore;
  readonly fleet: FleetStore;
  readonly journals: Journals;
  private readonly database: Database;

  /** `onTrouble` hears when writes begin to fail, and with nothing when they work again. */
  constructor(
    { dataDir, databaseUrl }: StorageOptions,
    onTrouble: (trouble: Problem | undefined) => void,
    isForReading = false,
  ) {
    const backend = databaseUrl
      ? postgresBackend(databaseUrl, isForReading)
      : sqliteBackend(dataDir ?? envPaths('ownerscope', { suffix: '' }).data, isForReading);
    this.place = backend.place;
    this.database = new Database(backend, onTrouble);
    this.incidents = new IncidentStore(this.database);
    this.audit = new AuditStore(this.database);
    this.journals = new Journals(this.database);
    this.manifests = new ManifestStore(this.database);
    this.fleet = new FleetStore(this.database);
  }

  /** For a command that only looks. It needs no `open`, and creates, migrates and writes nothing. */
  static forReading(options: StorageOptions): Storage {
    return new Storage(options, () => undefined, true);
  }

  /** Why the last write failed, until one succeeds. */
  get trouble(): Problem | undefined {
    return this.database.trouble;
  }

  /** Migrates. It rejects only for a newer schema: any other trouble may pass, and the live view needs no storage. */
  async open(): Promise<void> {
    try {
      await this.database.write(() => Promise.resolve());
    } catch (error) {
      if (error instanceof NewerSchema || !isProblem(error)) throw error;
    }
  }

  acquaintances(clusterKey: string): AcquaintanceStore {
    return new AcquaintanceStore(this.database, clusterKey);
  }

  history(clusterKey: string): HistoryStore {
    return new HistoryStore(this.database, clusterKey);
  }

  ledger(clusterKey: string): LedgerStore {
    return new LedgerStore(this.database, clusterKey);
  }

  outbox(clusterKey: string): Outbox {
    return new Outbox(this.database, clusterKey);
  }

  async close(): Promise<void> {
    await this.audit.flush();
    await this.database.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
