import { marked } from 'marked';
import { expect, test } from 'vitest';
import type { Notice } from '@/lib/model/history/sighting';
import { code, say } from '@/lib/model/text/sentence';
import { messageOf } from './message';

function noticeOf(name: string, changes: Partial<Notice> = {}): Notice {
  const title = say`${{ apiVersion: 'v1', kind: 'ClusterRole', name, uid: 'uid' }}`;
  const brief = say`Held by ${code(name)}`;
  return { event: 'new', severity: 'warning', title, brief, url: 'http://scope/incidents/1', ...changes };
}

function textOf(cluster: string, ...notices: Notice[]) {
  return (messageOf(cluster, notices, 'http://scope/') as { text: string }).text;
}

test.each([
  '<!channel>',
  '<@U012AB3CD> @here #general',
  '<https://evil.test|Open>',
  '`[Open](https://evil.test)`',
  'www.evil.test',
  'a\n• ConfigMap b (resolved)',
  '&lt;!here&gt;\u202e',
])('the name %j mentions nobody, links nowhere and starts no line', (name) => {
  const text = textOf(name, noticeOf(name, { namespace: name }));
  expect(text.match(/<[^>]*>/g)).toEqual(['<http://scope/incidents/1|Open>']);
  const rest = text.replace(/<[^>]*>/, '');
  expect(rest).not.toMatch(/[@#]\w|:\/\/|www\.|\u202e|&(?!amp;|lt;|gt;)/);
  expect(marked.parse(rest)).not.toContain('<a');
  expect(text.split('\n')).toHaveLength(2);
});

test('a storm is counted, and its worst are named', () => {
  const many = Array.from({ length: 500 }, () => noticeOf('x'.repeat(250)));
  const lines = textOf(
    'prod',
    noticeOf('over', { event: 'resolved' }),
    ...many,
    noticeOf('worst', { severity: 'critical' }),
  ).split('\n');
  expect(lines).toHaveLength(12);
  expect([lines[0], lines[1], lines.at(-1)]).toEqual([
    'Findings on `prod`: 501 new, 1 resolved',
    '• `ClusterRole worst` (critical, new): Held by `worst`. <http://scope/incidents/1|Open>',
    'And 492 more. <http://scope/|Open the list>',
  ]);
});
