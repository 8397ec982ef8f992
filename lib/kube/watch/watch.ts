import { addAbortListener } from 'node:events';
import type { KubeClient } from '@/lib/kube/connect/client';
import { NoAnswer, Refusal } from '@/lib/kube/connect/errors';
import { count, fields, type Json, parseJson, text } from '@/lib/kube/connect/json';
import type { Answer } from '@/lib/kube/connect/transport';
import type { Collection } from './list';

/** How long past its end a watch may stay silent before it counts as frozen. */
const PATIENCE = 9_000;
/** A watch that the server ends sooner than this did not really work. */
const SOUND_LIFE = 500;
const OWN_LAG = 500;
const SHORTEST_RENEWAL = 2_000;
const ENDED_EARLY = Symbol('ended early');

export interface WatchEvent {
  /** `ADDED`, `MODIFIED`, `DELETED` or `BOOKMARK`. */
  type: string;
  object: Json;
}

interface WatchOptions {
  resourceVersion: string;
  /** The server is asked to end it after this long. Only that end shows that a quiet watch worked all the way. */
  seconds: number;
  signal: AbortSignal;
  /** The server has said 200. Some proxies hold that back until the first event. */
  onOpen(): void;
  onEvent(event: WatchEvent): void;
}

function broken(message: string): NoAnswer {
  return new NoAnswer(message, 'network', true);
}

function eventIn(line: string): WatchEvent {
  const event = fields(parseJson(line));
  const [type, object] = [text(event.type), fields(event.object)];
  if (type === undefined) throw broken('The watch sent something that is not an event.');
  if (type !== 'ERROR') return { type, object };
  const seconds = count(fields(object.details).retryAfterSeconds);
  throw new Refusal({
    status: count(object.code) ?? 500,
    body: object,
    retryAfter: seconds && seconds * 1000,
  });
}

async function readLines(stream: Answer, onLine: (line: string) => void): Promise<void> {
  const cut = 'The connection to the API server was cut.';
  let partial = '';
  try {
    for await (const chunk of stream.setEncoding('utf8')) {
      const lines = (chunk as string).split('\n');
      lines[0] = partial + (lines[0] ?? '');
      partial = lines.pop() ?? '';
      for (const line of lines) if (line.trim()) onLine(line);
    }
  } catch (error) {
    throw error === stream.errored && !(error instanceof NoAnswer) ? broken(cut) : error;
  }
  if (partial.trim() || stream.rstCode) throw broken(cut);
}

/** One watch request, from its sending to its end. */
export class Watch {
  /** Resolves when the watch ends in good order, and rejects if it is refused, breaks or falls silent. */
  readonly done: Promise<void>;
  private readonly began = performance.now();
  private readonly ending = new AbortController();
  private heardAt = 0;
  private deadline?: NodeJS.Timeout;
  private earlyEnd?: NodeJS.Timeout;

  constructor(
    private readonly client: KubeClient,
    collection: Collection,
    options: WatchOptions,
  ) {
    const { signal, seconds } = options;
    const listener = addAbortListener(signal, () => this.ending.abort(signal.reason));
    this.expectEndIn(seconds * 1000 + PATIENCE);
    this.done = this.read(collection, options).finally(() => {
      listener[Symbol.dispose]();
      clearTimeout(this.deadline);
      clearTimeout(this.earlyEnd);
    });
  }

  /** Lets `done` resolve without waiting for the server, though not in the watch's first two seconds. */
  endEarly(): void {
    const delay = Math.max(0, this.began + SHORTEST_RENEWAL - performance.now());
    this.earlyEnd ??= setTimeout(() => this.ending.abort(ENDED_EARLY), delay);
  }

  private expectEndIn(milliseconds: number): void {
    const dueAt = performance.now() + milliseconds;
    clearTimeout(this.deadline);
    this.deadline = setTimeout(() => {
      const now = performance.now();
      // Events that still come are a backlog, and a timer that is late shows that we were not listening.
      if (now - dueAt > OWN_LAG) this.expectEndIn(PATIENCE);
      else if (now < this.heardAt + PATIENCE) this.expectEndIn(this.heardAt + PATIENCE - now);
      else {
        this.client.dropIdleConnections();
        this.ending.abort(new NoAnswer('The watch fell silent.', 'timeout', true));
      }
    }, milliseconds);
  }

  private async read(
    { path, metadataOnly, fieldSelector }: Collection,
    options: WatchOptions,
  ): Promise<void> {
    const { resourceVersion, seconds } = options;
    const { signal } = this.ending;
    const query = {
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion,
      timeoutSeconds: String(seconds),
      fieldSelector,
    };
    try {
      const timeout = seconds * 1000 + 2 * PATIENCE;
      const stream = await this.client.stream({ path, query, metadataOnly, signal, timeout });
      const reading = readLines(stream, (line) => {
        signal.throwIfAborted();
        this.heardAt = performance.now();
        options.onEvent(eventIn(line));
      });
      // The server counts from when it got the request, which on a slow way is well after we began.
      this.expectEndIn(seconds * 1000 + PATIENCE);
      options.onOpen();
      await reading;
    } catch (error) {
      if (signal.reason === ENDED_EARLY) return;
      throw signal.aborted ? signal.reason : error;
    }
    if (performance.now() - this.began < SOUND_LIFE) throw broken('The watch ended at once.');
  }
}
