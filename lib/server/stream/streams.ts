import type { streamEndpoint } from '@/lib/model/api/stream';
import { Problem } from '@/lib/model/problem';
import { LONGEST_TIMER } from '@/lib/model/waiting';
import { visitorOf } from '@/lib/server/http/visitor';
import type { OpenCluster } from '@/lib/server/open-cluster';
import type { Call } from '@/lib/server/route';
import type { Runtime } from '@/lib/server/runtime';
import { Feed } from './feed';
import { Reader } from './reader';

/** In all, as a multiple of what one user may have. */
const CROWD = 10;

const HEADERS = {
  'content-type': 'text/event-stream',
  // These two keep Next and nginx from compressing or buffering it.
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

/** The open event streams. */
export class Streams {
  private readonly feeds = new Map<string, Feed>();
  private readonly readers = new Map<Reader, { client: string; cluster: OpenCluster }>();

  constructor(private readonly runtime: Runtime) {}

  countOf(cluster: OpenCluster): number {
    return [...this.readers.values()].filter((other) => other.cluster === cluster).length;
  }

  open({ request, caller, params, query: { lastEventId, ...query } }: Call<typeof streamEndpoint>): Response {
    const cluster = this.runtime.clusters.open(params.name, caller);
    const { client, expiresAt = Infinity } = visitorOf(request);
    this.checkRoomFor(client);
    if (request.method === 'HEAD' || request.signal.aborted) return new Response(null, { headers: HEADERS });

    const key = JSON.stringify([cluster.name, caller, query]);
    const feed = this.feeds.get(key) ?? new Feed(cluster, caller, query);
    this.feeds.set(key, feed);
    const signOut = setTimeout(() => reader.end(), Math.min(expiresAt - Date.now(), LONGEST_TIMER));
    const reader = new Reader(feed, request.headers.get('last-event-id') ?? lastEventId ?? '', () => {
      clearTimeout(signOut);
      this.readers.delete(reader);
      if (feed.listeners.size > 0) return;
      feed.close();
      this.feeds.delete(key);
    });
    this.readers.set(reader, { client, cluster });
    request.signal.addEventListener('abort', () => reader.end());
    return new Response(reader.body, { headers: HEADERS });
  }

  /** Ends every stream, or those of one cluster. */
  closeAll(only?: OpenCluster): void {
    for (const [reader, { cluster }] of this.readers) if (!only || cluster === only) reader.end();
  }

  private checkRoomFor(client: string): void {
    const { maxStreams } = this.runtime.settings;
    if (this.readers.size >= CROWD * maxStreams)
      throw new Problem(503, 'This server has all the streams that it takes.');
    if ([...this.readers.values()].filter((other) => other.client === client).length < maxStreams) return;
    throw new Problem(429, `You have ${maxStreams} streams open, which is the limit. Close a tab.`);
  }
}
