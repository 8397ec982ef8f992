import type { ClusterItem } from '@/lib/model/api/clusters';
import { HEARTBEAT_MS } from '@/lib/model/api/stream';
import { type Invalidation, INVALIDATIONS, parseAnswer } from './api';

const RETRY = { firstMs: 250, longestMs: 4000 };

interface StreamListener {
  onStatus: (status: ClusterItem) => void;
  onInvalidation: (change: Invalidation) => void;
  onBreak: () => void;
}

/**
 * Keeps one stream open while the tab is visible: a browser allows only six connections to a server.
 * It reconnects by itself, since `EventSource` gives up on an error status and never notices silence.
 */
export function followStream(
  urlAfter: (lastEventId?: string) => string,
  listener: StreamListener,
): () => void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lastEventId: string | undefined;
  let failures = 0;

  function close(): void {
    clearTimeout(timer);
    source?.close();
  }

  function fail(): void {
    close();
    // One failure is often only a proxy's timeout, which the next try mends unnoticed.
    if (failures > 0) listener.onBreak();
    timer = setTimeout(
      open,
      Math.min(RETRY.longestMs, RETRY.firstMs * 2 ** failures++) * (0.75 + Math.random() / 2),
    );
  }

  function expectMore(event?: MessageEvent): void {
    clearTimeout(timer);
    timer = setTimeout(fail, event ? 2 * HEARTBEAT_MS : HEARTBEAT_MS);
    if (event) failures = 0;
    if (event?.lastEventId) lastEventId = event.lastEventId;
  }

  function open(): void {
    close();
    if (document.hidden) return;
    // After a longer break some requests will have failed too, so everything is asked for afresh.
    source = new EventSource(urlAfter(failures > 1 ? undefined : lastEventId));
    expectMore();
    source.onerror = fail;
    source.addEventListener('status', (event: MessageEvent<string>) => {
      expectMore(event);
      listener.onStatus(parseAnswer(event.data) as ClusterItem);
    });
    for (const change of INVALIDATIONS) {
      source.addEventListener(change, (event) => {
        expectMore(event);
        listener.onInvalidation(change);
      });
    }
  }

  open();
  document.addEventListener('visibilitychange', open);
  return () => {
    document.removeEventListener('visibilitychange', open);
    close();
  };
}
