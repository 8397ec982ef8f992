import { expect, test } from 'vitest';
import { iso, recordOf, referenceTo } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import type { Ref } from '@/lib/model/objects/ref';
import { requestOf } from './audit-events';
import { recorded } from './testing/recorded';

const ownedBy = (kind: string, name: string) => ({
  ownerReferences: [referenceTo(kind, name, { controller: true })],
});
const widget = recordOf('Widget', 'db');
const secret = recordOf('Secret', 'db-creds', ownedBy('Widget', 'db'));
const config = recordOf('ConfigMap', '100%_config', ownedBy('Widget', 'db'));
const replicaSet = recordOf('ReplicaSet', 'web-1');
const pods = Array.from({ length: 30 }, (_, index) =>
  recordOf('Pod', `web-1-${index}`, ownedBy('ReplicaSet', 'web-1')),
);

function churned() {
  const state = recorded(widget, secret, config, replicaSet, ...pods);
  state.remove(widget, secret, config, ...pods);
  return state;
}

const rootsOf = ({ items }: { items: { root: Ref }[] }) => items.map(({ root }) => root.name);

test('routine churn is folded, and listed page by page when it is asked for', async () => {
  const cascades = await churned().cascades();
  expect(rootsOf(await cascades.list({ limit: 25 }))).toEqual(['db']);
  const first = await cascades.list({ q: 'pod web', limit: 25 });
  const second = await cascades.list({ q: 'pod web', limit: 25, cursor: first.next });
  expect([...rootsOf(first), ...rootsOf(second)]).toEqual(pods.map(({ name }) => name).reverse());
  expect(second.next).toBeUndefined();
});

test.each([
  ['CREDS', ['db']],
  ['secrets/db shop', ['db']],
  ['Secret/db-creds', ['db']],
  ['0%_c', ['db']],
  ['d_-creds', []],
  ['%%', []],
  ["'; drop table deletions; --", []],
  ['secret config', []],
])('a search for %s finds %j', async (q, roots) => {
  expect(rootsOf(await (await churned().cascades()).list({ q, limit: 9 }))).toEqual(roots);
});

test('a viewer is not told of kinds that they may not list, by a list, a count or a search', async () => {
  const viewer = { ...UNRESTRICTED, restricted: true, sees: ({ kind }: Ref) => kind === 'ConfigMap' };
  const cascades = await churned().cascades(viewer);
  expect((await cascades.list({ limit: 9 })).items).toMatchObject([
    { objectCount: 1, objects: [{ name: config.name }], kinds: [{ kind: 'ConfigMap' }] },
  ]);
  for (const q of ['creds', 'web', secret.uid]) {
    expect((await cascades.list({ q, limit: 9 })).items).toEqual([]);
    expect(await cascades.search(q, undefined, 5)).toEqual([]);
  }
  expect(await cascades.historyOf(secret.uid)).toBeUndefined();
});

test('a full journal gives up routine churn first, and says how far back each reaches', async () => {
  const state = churned();
  const cascades = await state.cascades();
  const { retention, spans } = (await state.journal.stored())!;
  expect(await retention.holdTo(20)).toBe(19);
  expect(rootsOf(await cascades.list({ limit: 9 }))).toEqual(['db']);
  expect(rootsOf(await cascades.list({ routine: true, limit: 99 })).at(-1)).toBe('web-1-14');
  expect(await spans.read()).toMatchObject({ prunedTo: 0, routinePrunedTo: state.clock.now - 160 });
  expect(await retention.holdTo(2)).toBe(0);
});

function event(user: string, at: number, changes: object = {}) {
  return {
    auditID: user,
    stage: 'ResponseComplete',
    verb: 'delete',
    requestURI: '/api/v1/namespaces/shop/pods/web-1-0',
    user: { username: user },
    userAgent: 'kubectl/v1.34.1',
    objectRef: { resource: 'pods', namespace: 'shop', name: 'web-1-0' },
    responseStatus: { code: 200 },
    requestReceivedTimestamp: iso(at),
    stageTimestamp: iso(at + 5),
    ...changes,
  };
}

test.each([
  { responseStatus: { code: 403 } },
  { stage: 'RequestReceived' },
  { verb: 'patch' },
  { requestURI: '/api/v1/namespaces/shop/pods/web-1-0?dryRun=All' },
  { requestObject: { dryRun: ['All'] } },
  { user: { username: 'system:serviceaccount:kube-system:generic-garbage-collector' } },
  { objectRef: 7, user: null },
])('an event with %j is ignored', (changes) => {
  expect(requestOf(event('alice', 0, changes))).toBeUndefined();
});

test('an event names our own write as our own record of it does', () => {
  expect(requestOf(event('alice', 0, { userAgent: 'ownerscope' }))?.by.client).toBe('Ownerscope');
});

test('the request that began a deletion names its user, in whatever order they are stored', async () => {
  const [pod] = pods as [(typeof pods)[number]];
  const state = recorded(replicaSet, pod);
  const began = (state.clock.now += 60_000);
  const tell = (...events: object[]) => state.journal.addRequests(events.map((one) => requestOf(one)!));
  await tell(event('dry-runner', began - 30_000), event('second', began + 500));
  state.terminate(pod, 'example.com/hold');
  state.clock.now += 3_600_000;
  state.remove(pod);
  await state.restart();
  const requestObject = { propagationPolicy: 'Foreground', secret: 'hunter2' };
  await tell(event('proxy', began, { impersonatedUser: { username: 'alice' }, requestObject }));
  const { items } = await (await state.cascades()).list({ limit: 9 });
  expect(items).toMatchObject([{ reason: 'direct', unsettled: undefined, routine: false }]);
  expect(items[0]?.by).toEqual({
    user: 'alice',
    impersonator: 'proxy',
    client: 'kubectl/v1.34.1',
    at: iso(began),
    propagation: 'Foreground',
  });
});
