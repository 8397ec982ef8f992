import { createInterface } from 'node:readline';
import TailFile from '@logdna/tail-file';
import { pause } from '@/lib/async/waiting';
import { parseJson } from '@/lib/kube/connect/json';
import { messageOf } from '@/lib/model/errors/problem';
import type { DeletionRequest } from '@/lib/model/history/deletion';
import { mayBeRequest, requestOf } from './audit-events';

const POLL_MS = 500;
const RETRY_MS = 2_000;
/** While storage is failing. The oldest give way. */
const MAX_WAITING = 50_000;

/** Follows the API server's audit log from its start, through rotation. A file that is not there yet is waited for. */
export class AuditFile {
  /** Why it cannot be read now. */
  trouble?: string;
  private readonly waiting: DeletionRequest[] = [];
  private readonly stopping = new AbortController();

  constructor(
    private readonly path: string,
    private readonly store: (requests: DeletionRequest[]) => Promise<void>,
    private readonly warn: (message: string) => void,
  ) {}

  start(): void {
    void this.repeat(RETRY_MS, () => this.follow().catch((error: unknown) => this.report(messageOf(error))));
    void this.repeat(POLL_MS, () => this.flush());
  }

  stop(): void {
    this.stopping.abort();
  }

  private async repeat(rest: number, work: () => Promise<void>): Promise<void> {
    while (!this.stopping.signal.aborted) {
      await work();
      await pause(rest, this.stopping.signal);
    }
  }

  private async follow(): Promise<void> {
    const tail = new TailFile(this.path, { startPos: 0, pollFileIntervalMs: POLL_MS });
    const lines = createInterface({ input: tail, signal: this.stopping.signal });
    // It hears the stream's errors, and must be there before the first.
    const read = this.read(lines);
    try {
      await Promise.all([tail.start(), read]);
    } finally {
      lines.close();
      void tail
        .on('error', () => undefined)
        .resume()
        .quit();
    }
  }

  private async read(lines: AsyncIterable<string>): Promise<void> {
    for await (const line of lines) {
      if (line.trimStart().startsWith('{')) this.trouble = undefined;
      else if (line.includes(' AUDIT: '))
        this.report('it has the legacy format. Use --audit-log-format=json');
      const request = mayBeRequest(line) && requestOf(parseJson(line.trim()));
      if (request && this.waiting.push(request) > MAX_WAITING) this.waiting.shift();
    }
  }

  private async flush(): Promise<void> {
    const requests = this.waiting.splice(0);
    await this.store(requests).catch(() => this.waiting.unshift(...requests.slice(-MAX_WAITING)));
  }

  private report(cause: string): void {
    if (cause !== this.trouble) this.warn(`--audit-log ${this.path} cannot be read: ${cause}.`);
    this.trouble = cause;
  }
}
