import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { Child, temporaryFolder } from './child';
import { freePort } from './ports';

const LAUNCHER = join(import.meta.dirname, '..', '..', 'bin', 'ownerscope.js');

/** Only what is given, so that the user's own kubeconfig and settings are out of reach. */
function environment(home: string, env: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, HOME: home, ...env } as NodeJS.ProcessEnv;
}

/** Runs a command of the built product to its end. */
export async function runCli(
  args: string[],
  env?: NodeJS.ProcessEnv,
  input?: string,
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  const home = temporaryFolder('home');
  return new Promise((resolve) => {
    const options = { env: environment(home.path, env), maxBuffer: 2 ** 28, timeout: 400_000 };
    const child = execFile(process.execPath, [LAUNCHER, ...args], options, (_, stdout, stderr) => {
      home.remove();
      resolve({ code: child.exitCode, stdout, stderr });
    });
    if (input !== undefined) child.stdin!.end(input);
  });
}

export interface ServeOptions {
  port?: number;
  env?: NodeJS.ProcessEnv;
  /** The path that must answer 200 before it counts as started. `/readyz` by default. */
  waitFor?: string;
}

/** The built dashboard on a free port, with a home and a data folder of its own. */
export class Server {
  readonly url: string;
  readonly dataDir: string;
  child!: Child;
  private readonly home = temporaryFolder('home');
  private earlierLogs = '';

  private constructor(
    readonly port: number,
    private readonly flags: string[],
    private readonly options: ServeOptions,
  ) {
    this.url = `http://127.0.0.1:${port}`;
    this.dataDir = join(this.home.path, 'data');
  }

  /** A `--data-dir` among the flags wins over the temporary one. */
  static async start(flags: string[], options: ServeOptions = {}): Promise<Server> {
    const server = new Server(options.port ?? (await freePort()), flags, options);
    await server.start();
    return server;
  }

  /** Also starts it again after `stop`, on the same port and data. */
  async start(flags = this.flags): Promise<void> {
    this.earlierLogs += this.child?.logs() ?? '';
    const own = ['serve', '--port', String(this.port), '--data-dir', this.dataDir];
    const env = environment(this.home.path, this.options.env);
    this.child = new Child(process.execPath, [LAUNCHER, ...own, ...flags], { env });
    await this.child.ready(async () => (await fetch(this.url + (this.options.waitFor ?? '/readyz'))).ok);
  }

  /** All that it has printed, over every start. */
  logs(): string {
    return this.earlierLogs + this.child.logs();
  }

  /** Resolves to the exit code, or to the signal that ended it. */
  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | string> {
    return this.child.stop(signal);
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal);
    await this.start();
  }

  async dispose(): Promise<void> {
    await this.stop('SIGKILL');
    this.home.remove();
  }
}
