import type { IncomingMessage } from 'node:http';
import type { KubeClient } from './client';
import { NoAnswer, Refusal } from './errors';
import { count, fields, type Json, parseJson, text } from './json';
import type { Collection } from './list';

/** How long past its time a watch may stay silent, in opening or in ending, before it counts as frozen. */
export const PATIENCE = 9_000;

const SHORTEST_LIFE = 2_000;
const ENDED_EARLY = new Error('The watch was ended early.');

export interface WatchEvent {
  /** `ADDED`, `MODIFIED`, `DELETED` or `BOOKMARK`. */
  type: string;
  object: Json;
}

export interface Watch {
  /** Resolves when the server ends the watch; rejects with `Refusal` or `NoAnswer` if it breaks. Call it once. */
  read(onEvent: (event: WatchEvent) => void): Promise<void>;
  /** Lets `read` resolve without waiting for the server, though not in the watch's first two seconds. */
  endEarly(): void;
}

function eventIn(line: string): WatchEvent {
  const event = fields(parseJson(line));
  const [type, object] = [text(event.type), fields(event.object)];
  if (type === undefined)
    throw new NoAnswer('The watch sent something that is not an event.', 'network', true);
  if (type !== 'ERROR') return { type, object };
  const seconds = count(fields(object.details).retryAfterSeconds);
  throw new Refusal({
    status: count(object.code) ?? 500,
    body: object,
    retryAfter: seconds && seconds * 1000,
  });
}

async function readEvents(
  stream: IncomingMessage,
  seconds: number,
  onEvent: (event: WatchEvent) => void,
): Promise<void> {
  let heardAt = 0;
  const expire = (): void => {
    // Events that still come after the end is due are a backlog, not silence.
    const remaining = heardAt + PATIENCE - performance.now();
    if (remaining > 0) deadline = setTimeout(expire, remaining);
    else stream.destroy(new NoAnswer('The watch fell silent.', 'timeout', true));
  };
  let deadline = setTimeout(expire, seconds * 1000 + PATIENCE);
  const cut = new NoAnswer('The connection to the API server was cut.', 'network', true);
  let partial = '';
  try {
    for await (const chunk of stream.setEncoding('utf8')) {
      heardAt = performance.now();
      const lines = (chunk as string).split('\n');
      lines[0] = partial + (lines[0] ?? '');
      partial = lines.pop() ?? '';
      for (const line of lines) if (line.trim()) onEvent(eventIn(line));
    }
  } catch (error) {
    if (error === ENDED_EARLY) return;
    throw error === stream.errored && !(error instanceof NoAnswer) ? cut : error;
  } finally {
    clearTimeout(deadline);
  }
  if (partial.trim()) throw cut;
}

/** Asks the server to end the watch after `seconds`. That end is the only heartbeat that a quiet watch has. */
export async function openWatch(
  client: KubeClient,
  { path, metadataOnly, fieldSelector }: Collection,
  { resourceVersion, seconds, signal }: { resourceVersion: string; seconds: number; signal: AbortSignal },
): Promise<Watch> {
  const query = {
    watch: 'true',
    allowWatchBookmarks: 'true',
    resourceVersion,
    timeoutSeconds: String(seconds),
    fieldSelector,
  };
  const stream = await client.stream({ path, query, metadataOnly, signal, timeout: 2 * PATIENCE });
  // A break before `read` is called is reported by it.
  stream.on('error', () => undefined);
  const mayEndAt = performance.now() + SHORTEST_LIFE;
  let ending: NodeJS.Timeout | undefined;
  return {
    read: (onEvent) => readEvents(stream, seconds, onEvent).finally(() => clearTimeout(ending)),
    endEarly() {
      ending ??= setTimeout(() => stream.destroy(ENDED_EARLY), Math.max(0, mayEndAt - performance.now()));
    },
  };
}
