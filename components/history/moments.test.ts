import { expect, test } from 'vitest';
import { momentAfterKey, momentBefore, stopsOf } from './moments';

const minute = (count: number) => new Date(count * 60_000).toISOString();
const stops = stopsOf({
  ...{ from: minute(0), to: minute(50), hours: 1, gaps: [], hasAuditEvents: false, reach: minute(15) },
  buckets: [0, 0, 3, 0, 0].map((count, index) => ({
    ...{ from: minute(10 * index), to: minute(10 * index + 10) },
    ...{ count, routine: 1 },
  })),
});

test.each([
  ['ArrowLeft', undefined, minute(40)],
  ['ArrowLeft', minute(33), minute(30)],
  ['ArrowLeft', minute(15), minute(15)],
  ['ArrowRight', minute(33), minute(40)],
  ['ArrowRight', minute(40), undefined],
  ['PageDown', undefined, minute(20)],
  ['PageUp', minute(20), undefined],
  ['Home', undefined, minute(15)],
  ['End', minute(20), undefined],
  ['Tab', minute(20), null],
])('%s leads from %s to %s', (key, from, to) => {
  expect(momentAfterKey(key, stops, from)).toBe(to);
});

test('the moment before a deletion is one that the object and the history both have', () => {
  expect(momentBefore(minute(2), minute(1), undefined)).toBe('1970-01-01T00:01:59.900Z');
  expect(momentBefore(minute(2), '1970-01-01T00:01:59.980Z')).toBe('1970-01-01T00:01:59.980Z');
  expect(momentBefore(minute(2), minute(1), minute(9))).toBe(minute(9));
});
