import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, chownSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import type { Certificate } from './certificates';
import { Child, temporaryFolder } from './child';
import { freePort } from './ports';
import { findProgram } from './programs';

const run = promisify(execFile);
/** PostgreSQL refuses to run as root, so root runs it as `nobody`. */
const ACCOUNT = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

/** A real PostgreSQL on a free loopback port, with its data in a temporary folder. */
export class Postgres {
  private child!: Child;
  private parameters = '';
  private readonly folder = temporaryFolder('postgres');
  private readonly data = join(this.folder.path, 'data');

  private constructor(
    /** The folder of its programs. */
    readonly programs: string,
    private readonly port: number,
  ) {}

  /** With a certificate, it takes no connection without TLS. */
  static async start(tls?: Certificate): Promise<Postgres> {
    const server = new Postgres(dirname(realpathSync(await findProgram('postgres'))), await freePort());
    await server.initialise();
    if (tls) server.demand(tls);
    await server.start();
    return server;
  }

  /** Also starts it again after `stop`, on the same port and data. */
  async start(): Promise<void> {
    const flags = ['-D', this.data, '-h', '127.0.0.1', '-p', String(this.port), '-k', ''];
    this.child = new Child(join(this.programs, 'postgres'), flags, { ...ACCOUNT, cwd: this.folder.path });
    await this.child.ready(() => query(this.urlOf('postgres') + this.parameters, 'select 1'));
  }

  /** As a crash would: open connections are cut, and the next start recovers from the log. */
  async stop(): Promise<void> {
    await this.child.stop('SIGQUIT');
  }

  /** Resolves to the URL of a new, empty database. */
  async createDatabase(): Promise<string> {
    const name = `test_${randomBytes(6).toString('hex')}`;
    await query(this.urlOf('postgres') + this.parameters, `create database ${name}`);
    return this.urlOf(name);
  }

  async dispose(): Promise<void> {
    await this.stop();
    this.folder.remove();
  }

  private urlOf(database: string): string {
    return `postgres://ownerscope:database-password@127.0.0.1:${this.port}/${database}`;
  }

  private demand({ cert, key }: Certificate): void {
    const files = {
      'server.crt': cert,
      'server.key': key,
      'pg_hba.conf': 'hostssl all all 127.0.0.1/32 trust',
    };
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(this.data, name), content, { mode: 0o600 });
      if (ACCOUNT) chownSync(join(this.data, name), ACCOUNT.uid, ACCOUNT.gid);
    }
    appendFileSync(join(this.data, 'postgresql.conf'), 'ssl = on\n');
    this.parameters = '?sslmode=no-verify';
  }

  private async initialise(): Promise<void> {
    const options = { ...ACCOUNT, cwd: this.folder.path };
    if (ACCOUNT) chownSync(this.folder.path, ACCOUNT.uid, ACCOUNT.gid);
    const flags = [
      '-D',
      this.data,
      '-U',
      'ownerscope',
      '-A',
      'trust',
      '-E',
      'UTF8',
      '--no-locale',
      '--no-sync',
    ];
    await run(join(this.programs, 'initdb'), flags, options);
  }
}

/** Runs SQL on a connection of its own, and resolves to the rows. */
export async function query(url: string, text: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}
