import type { KindInfo } from '@/lib/model/objects/kinds';
import { messageOf } from '@/lib/model/errors/problem';
import { compareText, type Ref, refOf } from '@/lib/model/objects/ref';
import type { Signals } from '@/lib/model/diagnosis/signals';
import type { KubeClient, KubeRequest } from '@/lib/kube/connect/client';
import { eventsPath } from '@/lib/kube/connect/events';
import { count, fields, items, type Json, text, time } from '@/lib/kube/connect/json';
import { collectionPath, holdsValues } from '@/lib/kube/connect/paths';
import { conditionOf } from '@/lib/kube/project/parts';

const MAX_EVENTS = 30;
const MAX_CONDITIONS = 50;
const TIMEOUT = 10_000;

type RequestOptions = Pick<KubeRequest, 'as' | 'signal'>;

function selectorValue(value: string): string {
  return value.replace(/[\\,=]/g, '\\$&');
}

function firstTime(...candidates: unknown[]): string | undefined {
  const at = candidates.map(time).find((candidate) => candidate !== undefined);
  return at === undefined ? undefined : new Date(at).toISOString();
}

async function readConditions(
  client: KubeClient,
  kind: KindInfo,
  object: Ref,
  asker: RequestOptions,
): Promise<Signals['conditions']> {
  const path = collectionPath(kind, object.namespace);
  if (holdsValues(path)) return [];
  // A list of one, because watching needs the right to list and not the right to get.
  const query = { fieldSelector: `metadata.name=${selectorValue(object.name)}` };
  const list = await client.read({ path, query, timeout: TIMEOUT, ...asker });
  const whole = items(fields(list).items).find(({ metadata }) => fields(metadata).uid === object.uid);
  if (!whole) throw new Error('The object is gone.');
  return conditionsIn(whole);
}

export function conditionsIn(object: Json): Signals['conditions'] {
  return items(fields(object, 'status').conditions)
    .slice(0, MAX_CONDITIONS)
    .map((condition) => ({ ...conditionOf(condition), since: firstTime(condition.lastTransitionTime) }));
}

export function eventOf(event: Json): Signals['events'][number] {
  const series = fields(event.series);
  const created = fields(event.metadata).creationTimestamp;
  return {
    type: text(event.type) ?? 'Normal',
    reason: text(event.reason) ?? '',
    message: text(event.message) ?? text(event.note) ?? '',
    count: count(series.count) ?? count(event.count) ?? 1,
    at:
      firstTime(series.lastObservedTime, event.lastTimestamp, event.eventTime, created) ??
      new Date(0).toISOString(),
    source: text(fields(event.source).component) ?? text(event.reportingComponent),
  };
}

async function readEvents(
  client: KubeClient,
  object: Ref,
  asker: RequestOptions,
): Promise<Signals['events']> {
  // The kubelet gives a Node's name as its UID, so Events are selected by name and sorted out here.
  const name = selectorValue(object.name);
  const query = { fieldSelector: `involvedObject.kind=${object.kind},involvedObject.name=${name}` };
  const list = await client.read({ path: eventsPath(object), query, timeout: TIMEOUT, ...asker });
  return items(fields(list).items)
    .filter((event) => [object.uid, object.name, undefined].includes(text(fields(event.involvedObject).uid)))
    .map(eventOf)
    .sort((a, b) => compareText(b.at, a.at));
}

/** One object's status conditions and Events. Never rejects: what could not be read is a gap. */
export async function readSignals(
  client: KubeClient,
  kind: KindInfo,
  object: Ref,
  asker: RequestOptions = {},
): Promise<Signals> {
  const gaps: Signals['gaps'] = [];
  const asGap = (of: 'conditions' | 'events') => (error: unknown) => {
    gaps.push({ of, message: messageOf(error) });
    return [];
  };
  const [conditions, events] = await Promise.all([
    readConditions(client, kind, object, asker).catch(asGap('conditions')),
    readEvents(client, object, asker).catch(asGap('events')),
  ]);
  return {
    object: refOf(object),
    conditions,
    events: events.slice(0, MAX_EVENTS),
    eventCount: events.length,
    gaps,
  };
}
