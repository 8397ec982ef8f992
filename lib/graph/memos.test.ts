import { expect, test, vi } from 'vitest';
import { Memos } from './memos';

function setUp() {
  const state = { now: 1_000_000, number: 1 };
  const memos = new Memos(() => state.now);
  const parity = vi.fn(() => {
    memos.read('number');
    return { odd: state.number % 2 === 1 };
  });
  const label = vi.fn(() => (memos.get('parity', '', parity).odd ? 'odd' : 'even'));
  const set = (number: number) => {
    state.number = number;
    memos.invalidate('number');
  };
  return { state, memos, parity, label, set, read: () => memos.get('label', '', label) };
}

test('a result that comes out equal disturbs nothing above it', () => {
  const { parity, label, set, read } = setUp();
  read();
  set(3);
  expect([read(), parity.mock.calls.length, label.mock.calls.length]).toEqual(['odd', 2, 1]);
  set(4);
  expect(read()).toBe('even');
});

test('an unrelated topic costs nothing', () => {
  const { memos, parity, read } = setUp();
  read();
  memos.invalidate('other');
  read();
  expect(parity).toHaveBeenCalledOnce();
});

test('a result changes when its moment comes', () => {
  const { state, memos } = setUp();
  const read = () => memos.get('due', '', () => memos.passed(1_005_000));
  expect([read(), memos.nextChangeAt()]).toEqual([false, 1_005_000]);
  state.now = 1_005_000;
  expect([read(), memos.nextChangeAt()]).toEqual([true, Infinity]);
});

test('what nobody asks for any more stops being wanted', () => {
  const { state, memos, read } = setUp();
  const want = { type: 'facts', groupKind: 'Pod', namespace: 'shop' } as const;
  memos.get('asker', '', () => {
    memos.want(want);
    memos.read('facts|Pod|shop');
  });
  expect(memos.wants()).toEqual([want]);
  state.now += 120_000;
  read();
  expect(memos.wants()).toEqual([]);
});
