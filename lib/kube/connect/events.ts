import { randomBytes } from 'node:crypto';
import { type Ref, refOf } from '@/lib/model/objects/ref';
import type { KubeClient, KubeRequest } from './client';
import { collectionPath } from './paths';

const EVENTS = { apiVersion: 'v1', plural: 'events', namespaced: true };
const MAX_MESSAGE_LENGTH = 1024;
const TIMEOUT = 10_000;

/** The Events of a cluster-scoped object are kept in `default`. */
export function eventsPath(object: Ref): string {
  return collectionPath(EVENTS, object.namespace ?? 'default');
}

/** Leaves an Event on an object, and says whether that worked: a terminating namespace takes none. */
export async function createEvent(
  client: KubeClient,
  object: Ref,
  event: { reason: string; message: string; type?: 'Normal' | 'Warning' },
  as?: KubeRequest['as'],
): Promise<boolean> {
  const now = new Date(client.now()).toISOString();
  const body = {
    // Not named after the object, whose name may be too long or hold a colon.
    metadata: { name: `ownerscope.${randomBytes(8).toString('hex')}` },
    involvedObject: refOf(object),
    type: event.type ?? 'Normal',
    reason: event.reason,
    message: event.message.slice(0, MAX_MESSAGE_LENGTH),
    source: { component: 'ownerscope' },
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
  };
  return client.request({ method: 'POST', path: eventsPath(object), body, as, timeout: TIMEOUT }).then(
    ({ status }) => status === 201,
    () => false,
  );
}
