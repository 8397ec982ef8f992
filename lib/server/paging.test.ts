import { expect, test } from 'vitest';
import { pageOf } from './paging';

const list = (ids: string) => [...ids].map((id) => ({ id }));
const idOf = ({ id }: { id: string }) => id;

test.each([
  ['nothing changed', 'abcde', 'cd'],
  ['an earlier item went', 'bcde', 'cd'],
  ['a worse one came', 'zabcde', 'cd'],
  ['the last one shown went', 'acde', 'cd'],
])('the second page misses nothing when %s', (_, later, expected) => {
  const { next } = pageOf(list('abcde'), { limit: 2 }, idOf);
  expect(pageOf(list(later), { limit: 2, cursor: next }, idOf).items).toEqual(list(expected));
});

test('the last page has no next, and a made-up cursor is refused', () => {
  expect(pageOf(list('ab'), { limit: 2 }, idOf)).toEqual({ items: list('ab'), total: 2, next: undefined });
  expect(() => pageOf(list('ab'), { limit: 2, cursor: '2' }, idOf)).toThrow('cursor');
});
