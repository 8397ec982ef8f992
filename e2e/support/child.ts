import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Hopeless, until } from './until';

const LOG_LIMIT = 4_000_000;

/** Runs a shell line when this process ends in any way, `kill -9` included: the pipe closes, so `read` returns. */
function afterWeEnd(line: string, argument: string): () => void {
  const guard = spawn('/bin/sh', ['-c', `read _; ${line}`, 'guard', argument], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.unref();
  (guard.stdin as Socket).unref();
  return () => guard.kill('SIGKILL');
}

/** A new folder that goes with `remove`, or else when this process ends. */
export function temporaryFolder(purpose: string): { path: string; remove(): void } {
  const path = mkdtempSync(join(tmpdir(), `ownerscope-${purpose}-`));
  // The pause lets the programs that write there be ended first.
  const cancel = afterWeEnd('sleep 1; rm -rf -- "$1"', path);
  return {
    path,
    remove() {
      rmSync(path, { recursive: true, force: true, maxRetries: 5 });
      cancel();
    },
  };
}

/** A program in its own process group, which never outlives this process. */
export class Child {
  /** The exit code, or the signal that ended it. */
  readonly exited: Promise<number | string>;
  private readonly process: ChildProcess;
  private readonly name: string;
  private output = '';
  private isRunning = true;

  constructor(program: string, flags: readonly string[], options: SpawnOptions = {}) {
    this.name = basename(program);
    this.process = spawn(program, flags, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const cancel = this.process.pid ? afterWeEnd('kill -9 "-$1"', String(this.process.pid)) : undefined;
    const record = (text: string) => {
      this.output += text;
      if (this.output.length > 2 * LOG_LIMIT) this.output = this.output.slice(-LOG_LIMIT);
    };
    this.process.stdout!.setEncoding('utf8').on('data', record);
    this.process.stderr!.setEncoding('utf8').on('data', record);
    this.process.on('error', (error) => record(error.message));
    this.exited = new Promise((resolve) => {
      this.process.once('close', (code, signal) => {
        this.isRunning = false;
        cancel?.();
        resolve(code ?? signal!);
      });
    });
  }

  get pid(): number {
    return this.process.pid!;
  }

  /** Standard output and error, interleaved. */
  logs(): string {
    return this.output;
  }

  /** Waits for a sign of life, and fails with the program's last words if it ends first. */
  async ready(isReady: () => unknown): Promise<void> {
    try {
      await until(`${this.name} to start`, () => {
        if (!this.isRunning) throw new Hopeless(`${this.name} ended`);
        return isReady();
      });
    } catch (cause) {
      await this.stop();
      throw new Error(`${this.name} did not start. Its log ends:\n${this.output.slice(-3000)}`, { cause });
    }
  }

  /** SIGKILL goes to the whole group; any other signal goes to the program alone, as a supervisor's would. */
  stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | string> {
    try {
      if (this.isRunning) process.kill(signal === 'SIGKILL' ? -this.pid : this.pid, signal);
    } catch {
      // It has just ended by itself.
    }
    return this.exited;
  }
}
