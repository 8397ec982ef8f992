import { Problem } from '@/lib/model/errors/problem';
import { ownedBy, ref } from '../cluster/objects';
import { expect } from '../fixtures';
import { Engine } from '../support/engine';
import { test } from '../watch/watcher';
import type { Seen } from '../watch/relay';
import { adoption, deletion, HOLD, Operator, release, removal, uidsOf } from './operator';

let engine: Engine;
let operator: Operator;

test.beforeAll(async ({ cluster }) => {
  engine = await Engine.start({ kubeconfig: cluster.kubeconfig });
});
test.beforeEach(() => {
  operator = new Operator(engine);
});
test.afterAll(() => engine.stop());

test('removes exactly its entry when another write has moved it', async ({ cluster }) => {
  const s = await cluster.namespace('guard-moved');
  const held = await s.configMap('held', { finalizers: ['example.com/first', HOLD, 'example.com/last'] });
  operator.beforeWrite = () => s.removeFinalizer(held, 'example.com/first');

  expect(await operator.perform(removal(held))).toMatchObject([{ outcome: 'done' }]);
  expect((await s.get(held)).metadata.finalizers).toEqual(['example.com/last']);
  expect(operator.entries).toMatchObject([
    {
      user: 'admin',
      judgement: { verdict: 'unknown' },
      outcome: 'done',
      after: { finalizers: ['example.com/last'] },
    },
  ]);
  expect(await s.list('events')).toMatchObject([
    { reason: 'FinalizerRemoved', involvedObject: { name: 'held' } },
  ]);
});

for (const [name, actionOn] of [
  ['patched', removal],
  ['deleted', deletion],
] as const)
  test(`an object that was recreated under the same name is not ${name}`, async ({ cluster }) => {
    const s = await cluster.namespace(`guard-recreated-${name}`);
    const first = await s.configMap(name, { finalizers: [HOLD] });
    operator.beforeWrite = async () => {
      await s.removeFinalizer(first, HOLD);
      await s.delete(first);
      await s.configMap(name, { finalizers: [HOLD] });
    };
    expect(await operator.perform(actionOn(first))).toMatchObject([{ outcome: 'changed' }]);
    const { finalizers, deletionTimestamp } = (await s.get(first)).metadata;
    expect([finalizers, deletionTimestamp]).toEqual([[HOLD], undefined]);
  });

test('keeps an owner that was added meanwhile, and does not adopt what has begun terminating', async ({
  cluster,
}) => {
  const s = await cluster.namespace('guard-owners');
  const [ours, theirs, child] = await Promise.all(
    ['ours', 'theirs', 'child'].map((name) => s.configMap(name)),
  );
  operator.beforeWrite = () => s.setOwners(child!, [ref(theirs!)]);
  const [adopted] = await operator.perform(adoption(child!, ours!));
  expect((await s.get(child!)).metadata.ownerReferences?.map(({ name }) => name)).toEqual(['theirs', 'ours']);

  operator.beforeWrite = () => s.setOwners(child!, [ref(ours!), ref(theirs!)]);
  expect(await operator.perform(adopted!.undo!)).toMatchObject([{ outcome: 'done' }]);
  expect((await s.get(child!)).metadata.ownerReferences).toEqual([ref(theirs!)]);

  const leaving = await s.configMap('leaving', { finalizers: [HOLD] });
  operator.beforeWrite = () => s.delete(leaving);
  expect(await operator.perform(adoption(leaving, ours!))).toMatchObject([{ outcome: 'changed' }]);
  expect((await s.get(leaving)).metadata.ownerReferences).toBeUndefined();
});

test('holds an action to its digest, which an unrelated write does not change', async ({ cluster }) => {
  const s = await cluster.namespace('guard-digest');
  const owner = await s.configMap('owner');
  const plan = await operator.plan(deletion(owner));
  await s.patch(owner, { data: { key: 'changed' } });
  expect((await operator.plan(deletion(owner))).digest).toBe(plan.digest);
  await expect(operator.perform(deletion(owner), { ...plan, phrase: 'other' })).rejects.toMatchObject({
    status: 422,
  });

  await engine.seen(await s.secret('newcomer', ownedBy(owner)));
  await expect(operator.perform(deletion(owner), plan)).rejects.toMatchObject({ status: 409 });
  expect(await s.isGone(owner)).toBe(false);
});

test('checks the verdict again before each write of many', async ({ cluster }) => {
  const s = await cluster.namespace('guard-verdict');
  const finalizer = `${s.group}/cleanup`;
  const lease = await s.lease('guard-operator-leader', 'guard-operator-5f7b9c6d4-m2x8q_7e3a', 86_400);
  const held = await Promise.all(
    Array.from({ length: 12 }, (_, index) =>
      s.configMap(`held-${index}`, { finalizers: [finalizer] }, 'guard-operator'),
    ),
  );
  const record = await engine.seen(held[0]!);
  const verdict = () => engine.diagnosis.judge(record, finalizer).verdict;
  await expect.poll(verdict).toBe('dead');
  operator.beforeWrite = async () => {
    const renewTime = new Date().toISOString().replace('Z', '000Z');
    await s.patch(lease, { spec: { renewTime, leaseDurationSeconds: 3600 } });
    await expect.poll(verdict).toBe('alive');
  };

  const results = await operator.perform({ type: 'remove-finalizer', uids: uidsOf(...held), finalizer });
  const stopped = results.filter(
    ({ outcome, message }) => outcome === 'changed' && message.includes('alive'),
  );
  expect(stopped.length).toBeGreaterThanOrEqual(4);
  expect((await s.list('configmaps')).filter(({ metadata }) => metadata.finalizers)).toHaveLength(
    stopped.length,
  );
});

test('sends nothing that could not be audited', async ({ cluster }) => {
  const s = await cluster.namespace('guard-audit');
  const owner = await s.configMap('owner');
  const child = await s.configMap('child', ownedBy(owner));
  operator.beforeWrite = () => Promise.reject(new Problem(507, 'The disk is full.'));
  expect(await operator.perform(release(child, owner.metadata.uid))).toMatchObject([
    { outcome: 'refused', message: 'The disk is full.' },
  ]);
  expect((await s.get(child)).metadata.resourceVersion).toBe(child.metadata.resourceVersion);
});

test('reads back a write whose answer was lost, and trusts no frozen watch', async ({
  cluster,
  startRelay,
  engine: start,
}) => {
  const s = await cluster.namespace('guard-faults');
  const [applied, dropped, owner] = await Promise.all(
    ['applied', 'dropped', 'owner'].map((name) =>
      s.secret(name, { finalizers: name === 'owner' ? [] : [HOLD] }),
    ),
  );
  const relay = await startRelay(cluster);
  const relayed = new Operator(await start({ kubeconfig: relay.kubeconfig() }));
  const isWriteTo = (name: string, { method, path, query }: Seen) =>
    method === 'PATCH' && path.endsWith(name) && !query.has('dryRun');
  relay.inject((request) => (isWriteTo('applied', request) ? { cutHalfway: true } : undefined));
  relay.inject((request) => (isWriteTo('dropped', request) ? { status: 504 } : undefined));

  const [[done], [unknown]] = await Promise.all([
    relayed.perform(removal(applied!)),
    relayed.perform(removal(dropped!)),
  ]);
  expect([done?.outcome, unknown?.outcome]).toEqual(['done', 'unknown']);
  expect(relay.requests.filter((request) => isWriteTo('dropped', request))).toHaveLength(1);
  const patches = relay.requests.filter(({ method }) => method === 'PATCH');
  expect(patches.every(({ headers }) => headers.accept?.includes('as=PartialObjectMetadata'))).toBe(true);

  relay.freezeOpen('secrets');
  await s.delete(owner!);
  expect(await relayed.plan(adoption(dropped!, owner!))).toMatchObject({
    allowed: false,
    refusal: expect.stringContaining('out of date'),
  });
});
