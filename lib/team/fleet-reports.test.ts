import { expect, test } from 'vitest';
import type { FleetReport } from '@/lib/storage/fleet-store';
import { othersAmong } from './fleet-reports';

const NOW = Date.parse('2026-01-01T12:00:00Z');
const LOOPBACK = 'http://127.0.0.1:3000';

function report(name: string, url: string, uid?: string, minutesAgo = 0): FleetReport {
  const seenAt = new Date(NOW - minutesAgo * 60_000).toISOString();
  return { uid, item: { name, url, seenAt } as FleetReport['item'] };
}

function rows(...reports: FleetReport[]) {
  const own = [{ name: 'here', url: 'https://here', uid: 'uid-here' }];
  return othersAmong(reports, own, NOW).map(({ url, silent }) => (silent ? `${url} silent` : url));
}

test('a server is not listed twice, whether or not it had reached its cluster', () => {
  expect(rows(report('here', 'https://here', 'uid-here'), report('here', 'https://here'))).toEqual([]);
  expect(rows(report('eu', 'https://eu'), report('eu', 'https://eu', 'uid-eu', 0.5))).toEqual(['https://eu']);
});

test('one that fell silent stays, until its cluster is reported from another address or built anew', () => {
  const silent = report('eu', 'https://old', 'uid-eu', 5);
  expect(rows(silent)).toEqual(['https://old silent']);
  expect(rows(report('europe', 'https://new', 'uid-eu'), silent)).toEqual(['https://new']);
  expect(rows(report('eu', 'https://old', 'uid-rebuilt'), silent)).toEqual(['https://old']);
});

test('clusters that share the default name and address are told apart', () => {
  expect(rows(report('in-cluster', LOOPBACK, 'a'), report('in-cluster', LOOPBACK, 'b', 5))).toEqual([
    LOOPBACK,
    `${LOOPBACK} silent`,
  ]);
});
