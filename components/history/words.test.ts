import { expect, test } from 'vitest';
import { formatWhen } from './words';

const local = (day: number, hour: number) => new Date(2026, 2, day, hour).toISOString();

test('a time that is known only as a range is given as one, with each day once', () => {
  expect(formatWhen(local(3, 11), undefined)).toMatch(/^3 Mar 2026, 11:00:00 /);
  expect(formatWhen(local(3, 11), local(3, 9))).toMatch(/^Some time from 3 Mar 2026, 09:00:00 to 11:00:00 /);
  expect(formatWhen(local(4, 11), local(3, 9))).toMatch(/09:00:00 to 4 Mar 2026, 11:00:00 /);
});
