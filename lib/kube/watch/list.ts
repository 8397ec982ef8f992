import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeClient } from '@/lib/kube/connect/client';
import { Refusal, statusOf } from '@/lib/kube/connect/errors';
import { fields, items, type Json, text } from '@/lib/kube/connect/json';
import { pageTurns } from '@/lib/kube/connect/page-turns';

const DEFAULT_PAGE_SIZE = 500;
const SMALL_PAGE = 20;
const THROTTLED_RETRIES = 2;
/** Past the API server's own limit of 60 s, so that a slow list fails in the server's words. */
const PAGE_TIMEOUT = 65_000;

/** The objects of one kind, in one namespace or all. */
export interface Collection {
  path: string;
  metadataOnly: boolean;
  fieldSelector?: string;
  /** 0 for the whole list at once. */
  pageSize?: number;
  /** The longest silence, in milliseconds. */
  timeout?: number;
}

/** For a list that only asks whether, and at what version, a collection can be read. */
export const LIMIT_ONE = { metadataOnly: true, pageSize: 1, timeout: 15_000 };

export interface Page {
  objects: Json[];
  /** The same on every page: they are one snapshot. */
  resourceVersion: string;
  /** This is the whole list, and the pages before it are void. */
  startsOver?: boolean;
}

export async function readPage(
  client: KubeClient,
  { path, metadataOnly, fieldSelector, pageSize = DEFAULT_PAGE_SIZE, timeout = PAGE_TIMEOUT }: Collection,
  signal?: AbortSignal,
  token?: string,
): Promise<Page & { next?: string }> {
  const query = { limit: pageSize > 0 ? String(pageSize) : undefined, continue: token, fieldSelector };
  const request = {
    path,
    query,
    metadataOnly: metadataOnly && ('list' as const),
    forRecords: true,
    signal,
    timeout,
  };
  for (let retries = 0; ; retries++) {
    try {
      const list = fields(await client.read(request));
      // Taking a proxy's sign-in page for an empty list would make every object look deleted.
      if (!('items' in list))
        throw new Refusal({ status: 502, body: 'The answer was not a Kubernetes list.' });
      const { resourceVersion, continue: next } = fields(list.metadata);
      return { objects: items(list.items), resourceVersion: text(resourceVersion) ?? '', next: text(next) };
    } catch (error) {
      // Waiting here keeps the pages already read, and holds back the lists queued behind this one.
      if (!(error instanceof Refusal) || error.status !== 429 || retries === THROTTLED_RETRIES) throw error;
      await sleep((error.retryAfter ?? 1000) * (1 + Math.random() / 2), undefined, { signal });
    }
  }
}

/** As in client-go's pager: a list that outlasts its snapshot would do so again, so it is asked for in one piece. */
async function nextPage(
  client: KubeClient,
  collection: Collection,
  signal: AbortSignal | undefined,
  token: string,
): ReturnType<typeof readPage> {
  try {
    return await readPage(client, collection, signal, token);
  } catch (error) {
    if (statusOf(error) !== 410) throw error;
    return { ...(await readPage(client, { ...collection, pageSize: 0 }, signal)), startsOver: true };
  }
}

/** Rejects with `Refusal` or `NoAnswer`. The next page is fetched while the caller works on this one. */
export async function* listPages(
  client: KubeClient,
  collection: Collection,
  signal?: AbortSignal,
): AsyncGenerator<Page> {
  let pending: ReturnType<typeof readPage> | undefined = readPage(client, collection, signal);
  while (pending) {
    const page: Awaited<typeof pending> = await pending;
    pending = page.next === undefined ? undefined : nextPage(client, collection, signal, page.next);
    // Its failure is heard at the next `await`, or not at all if the caller has stopped.
    pending?.catch(() => undefined);
    if (page.objects.length > SMALL_PAGE) await pageTurns.take();
    yield page;
  }
}
