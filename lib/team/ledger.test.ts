import { expect, test, vi } from 'vitest';
import { recordOf, referenceTo } from '@/lib/diagnosis/testing/world';
import { NEW_FOR_MS } from '@/lib/model/diagnosis/acceptance';
import { held, team } from './testing/replicas';

const HOLD = 'example.com/hold';

test('what is there at the first start is not new, and what comes later is, for a week', async () => {
  const { replica, settle, pass, told } = team();
  const one = replica([held('old')]);
  await settle(one);
  one.store.upsert(held('fresh'));
  const shownAtOnce = one.findings().find(({ isNew }) => isNew);
  pass(900);
  await settle(one);
  expect(await told()).toEqual(['found ConfigMap old', 'new ConfigMap fresh']);
  expect(one.findings().filter(({ isNew }) => isNew)).toEqual([shownAtOnce]);
  pass(NEW_FOR_MS);
  expect(one.findings().filter(({ isNew }) => isNew)).toEqual([]);
});

test('a restart keeps the id and the first sight of a finding whose causes have changed, and tells nothing', async () => {
  const { replica, settle, told } = team();
  const before = replica([held('a', 'example.com/first', 'example.com/second')]);
  await settle(before);
  await told();
  const after = replica([held('a', 'example.com/second')]);
  const { id, firstSeen } = before.findings()[0]!;
  expect(after.findings()[0]!.id).not.toBe(id);
  await settle(after);
  expect(after.findings()).toMatchObject([{ id, firstSeen }]);
  expect(await told()).toEqual([]);
});

test('two replicas give one notice, one incident and one resolution, though one lags', async () => {
  const { replica, settle, posted, storage } = team();
  const replicas = [replica([]), replica([])];
  await settle(...replicas);
  const stuck = held('a');
  for (const { store } of replicas) store.upsert(stuck);
  await settle(...replicas);
  const [notice, ...others] = await posted();
  expect(others).toEqual([]);
  expect((await storage.incidents.list(undefined, 9)).map(({ item }) => `incident/${item.id}`)).toEqual([
    notice!.url,
  ]);

  replicas[0]!.store.remove(stuck);
  await settle(...replicas);
  expect(await posted()).toEqual([]);
  replicas[1]!.store.remove(stuck);
  await settle(...replicas);
  expect(await posted()).toMatchObject([{ event: 'resolved', url: notice!.url }]);
});

test('the same finalizer on another object after a stop is another finding', async () => {
  const { replica, settle, told } = team();
  await settle(replica([held('a', HOLD)]));
  await told();
  await settle(replica([held('b', HOLD)]));
  expect(await told()).toEqual(['new ConfigMap b', 'resolved ConfigMap a']);
});

test('a finding whose objects all change under its eyes stays one', async () => {
  const { replica, settle, told } = team();
  const first = held('a', HOLD);
  const one = replica([first]);
  await settle(one);
  await told();
  one.store.upsert(held('b', HOLD));
  one.store.remove(first);
  await settle(one);
  expect(await told()).toEqual([]);
});

test.each(['syncing', 'stale', 'forbidden', 'failed'] as const)(
  'a start at which a kind is %s resolves nothing, and its return is no news',
  async (state) => {
    const { replica, settle, told } = team();
    const before = replica([held('a')]);
    await settle(before);
    await told();
    const after = replica([]);
    after.store.setCoverage({ groupKind: 'ConfigMap', state });
    await settle(after);
    after.store.upsert(held('a'));
    after.store.setCoverage({ groupKind: 'ConfigMap', state: 'live' });
    await settle(after);
    expect(await told()).toEqual([]);
    expect(after.findings()[0]!.firstSeen).toBe(before.findings()[0]!.firstSeen);
  },
);

test('nothing is concluded before the cluster has been read, nor from a new ignore rule', async () => {
  const { replica, settle, told } = team();
  await settle(replica([held('a')]));
  await told();
  const unread = replica([]);
  unread.state.isCurrent = false;
  await settle(unread);
  await settle(replica([held('a')], { ignore: [{ name: 'a' }] }));
  expect(await told()).toEqual([]);
});

test('what shows when a kind may first be read was there already', async () => {
  const { replica, settle, told } = team();
  const one = replica([]);
  one.store.setCoverage({ groupKind: 'ConfigMap', state: 'forbidden' });
  await settle(one);
  one.store.upsert(held('a'));
  one.store.setCoverage({ groupKind: 'ConfigMap', state: 'live' });
  await settle(one);
  expect(await told()).toEqual(['found ConfigMap a']);
  expect(one.findings()[0]!.isNew).toBeUndefined();
});

test('an acceptance holds on another replica while the finding shrinks, and lapses for good when it spreads', async () => {
  const { replica, settle, told } = team();
  const [a, b, c] = ['a', 'b', 'c'].map((name) => held(name, HOLD));
  const one = replica([a!, b!]);
  await settle(one);
  await one.accept();
  await told();
  const other = replica([b!]);
  await settle(other);
  expect(other.findings()[0]!.acceptance).toEqual(one.findings()[0]!.acceptance);

  other.store.upsert(c!);
  expect(other.findings()[0]!.acceptance?.lapsed).toBe('worse');
  await settle(other);
  other.store.remove(c!);
  await settle(other);
  expect(other.findings()[0]!.acceptance?.lapsed).toBe('worse');
  expect(await told()).toEqual(['worse 2 ConfigMaps']);
});

test('an acceptance expires with no event, and one that ends with its finding is not told', async () => {
  const { replica, settle, pass, told } = team();
  const stuck = held('a');
  const one = replica([stuck]);
  await settle(one);
  await told();
  await one.accept(Date.now() + 1000);
  expect(one.findings()[0]!.acceptance?.lapsed).toBeUndefined();
  pass(1000);
  expect(one.findings()[0]!.acceptance?.lapsed).toBe('expired');
  await settle(one);
  expect(await told()).toEqual(['expired ConfigMap a']);

  await one.accept();
  one.store.remove(stuck);
  await settle(one);
  expect(await told()).toEqual([]);
  one.store.upsert(held('a'));
  await settle(one);
  expect(await told()).toEqual(['new ConfigMap a']);
});

test('a loss is resolved when the owner is put back, and not when it is forgotten', async () => {
  const { replica, settle, told } = team();
  const owned = (name: string) =>
    recordOf('ConfigMap', name, { ownerReferences: [referenceTo('Widget', name, { controller: true })] });
  const names = ['mended', 'forgotten'];
  const one = replica(names.flatMap((name) => [recordOf('Widget', name), owned(name)]));
  await settle(one);
  for (const name of names) one.store.upsert(recordOf('ConfigMap', name));
  one.clock.now += 60_000;
  await settle(one);
  expect((await told()).sort()).toEqual(['new ConfigMap forgotten', 'new ConfigMap mended']);
  one.store.upsert(owned('mended'));
  one.clock.now += 2 * NEW_FOR_MS;
  await settle(one);
  expect([one.findings(), await told()]).toEqual([[], ['resolved ConfigMap mended']]);
});

test('a storm freezes only so many incidents, and a change elsewhere leaves the list as it is', async () => {
  const { replica, settle, posted, storage } = team();
  const one = replica(Array.from({ length: 50 }, (_, index) => held(`item-${index}`)));
  await settle(one);
  expect(await posted()).toHaveLength(50);
  expect(await storage.incidents.list(undefined, 99)).toHaveLength(20);
  const list = one.ledger.marked();
  one.store.upsert(recordOf('Secret', 'unrelated'));
  await settle(one);
  expect(one.ledger.marked()).toBe(list);
});

test('a finding that changes while it is being recorded is recorded again', async () => {
  const { replica, settle, told } = team();
  const one = replica([]);
  await settle(one);
  const joining = held('b', HOLD);
  one.store.upsert(held('a', HOLD));
  const amend = one.ledger.amend.bind(one.ledger);
  vi.spyOn(one.ledger, 'amend').mockImplementationOnce((decide) =>
    amend(decide).then(() => one.store.upsert(joining)),
  );
  await one.ledger.catchUp();
  await settle(one);
  await told();
  await settle(replica([joining]));
  expect(await told()).toEqual([]);
});
