import type { streamEndpoint } from '@/lib/model/api/stream';
import { Problem } from '@/lib/model/errors/problem';
import { LONGEST_TIMER } from '@/lib/async/waiting';
import type { OpenCluster } from '@/lib/server/open-cluster';
import type { Call } from '@/lib/server/http/call';
import { Feed } from './feed';
import { Subscription } from './subscription';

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
  private readonly subscriptions = new Map<Subscription, { client: string; cluster: OpenCluster }>();

  constructor(private readonly maxStreams: number) {}

  countOf(cluster: OpenCluster): number {
    return [...this.subscriptions.values()].filter((other) => other.cluster === cluster).length;
  }

  open(cluster: OpenCluster, call: Call<typeof streamEndpoint>): Response {
    const { request, caller, client, expiresAt = Infinity } = call;
    const { lastEventId, ...query } = call.query;
    this.checkRoomFor(client);
    if (request.method === 'HEAD' || request.signal.aborted) return new Response(null, { headers: HEADERS });

    const key = JSON.stringify([cluster.name, caller, query]);
    const feed = this.feeds.get(key) ?? new Feed(cluster, caller, query);
    this.feeds.set(key, feed);
    const signOut = setTimeout(() => subscription.end(), Math.min(expiresAt - Date.now(), LONGEST_TIMER));
    const subscription = new Subscription(
      feed,
      request.headers.get('last-event-id') ?? lastEventId ?? '',
      () => {
        clearTimeout(signOut);
        this.subscriptions.delete(subscription);
        if (feed.listeners.size > 0) return;
        feed.close();
        this.feeds.delete(key);
      },
    );
    this.subscriptions.set(subscription, { client, cluster });
    request.signal.addEventListener('abort', () => subscription.end());
    return new Response(subscription.body, { headers: HEADERS });
  }

  /** Ends every stream, or those of one cluster. */
  closeAll(only?: OpenCluster): void {
    for (const [subscription, { cluster }] of this.subscriptions)
      if (!only || cluster === only) subscription.end();
  }

  private checkRoomFor(client: string): void {
    const { maxStreams } = this;
    if (this.subscriptions.size >= CROWD * maxStreams)
      throw new Problem(503, 'This server has all the streams that it takes.');
    if ([...this.subscriptions.values()].filter((other) => other.client === client).length < maxStreams)
      return;
    throw new Problem(429, `You have ${maxStreams} streams open, which is the limit. Close a tab.`);
  }
}
