import { createInterface } from 'node:readline';
import TailFile from '@logdna/tail-file';
import { repeat } from '@/lib/async/repeat';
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
  private hasPassedOver = false;
  private readonly waiting: DeletionRequest[] = [];
  private readonly stopping = new AbortController();

  constructor(
    private readonly path: string,
    private readonly store: (requests: DeletionRequest[]) => Promise<void>,
    private readonly warn: (message: string) => void,
  ) {}

  start(): void {
    const { signal } = this.stopping;
    const report = (error: unknown): void => this.report(messageOf(error));
    void repeat(RETRY_MS, signal, () => this.follow(), report);
    void repeat(POLL_MS, signal, () => this.flush(), report);
  }

  stop(): void {
    this.stopping.abort();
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
    let count = 0;
    for await (const raw of lines) {
      const line = raw.trim();
      count += 1;
      if (line === '') continue;
      const isObject = line.startsWith('{') && line.endsWith('}');
      const event = isObject && mayBeRequest(line) ? parseJson(line) : {};
      if (isObject && event) this.trouble = undefined;
      else this.passOver(line, count);
      const request = requestOf(event);
      if (request && this.waiting.push(request) > MAX_WAITING) this.waiting.shift();
    }
  }

  /** It warns once, since a log that shares a stream with other output has many such lines. */
  private passOver(line: string, number: number): void {
    if (line.includes(' AUDIT: ')) this.report('it has the legacy format. Use --audit-log-format=json');
    else if (!this.hasPassedOver) {
      this.hasPassedOver = true;
      this.warn(
        `Line ${number} of --audit-log ${this.path} is not one JSON audit event. Such lines are passed over.`,
      );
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
