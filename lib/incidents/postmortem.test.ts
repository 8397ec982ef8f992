import { marked } from 'marked';
import { expect, test } from 'vitest';
import type { IncidentFile } from '@/lib/model/history/incident';
import { incidentFile } from '@/lib/storage/testing/samples';
import { postmortemOf } from './postmortem';

const FREE_TEXT = ['title', 'notes', 'name', 'namespace', 'kind', 'text', 'user', 'capturedBy', 'message'];
const MARKUP = ' | `x` <img src=x> ![a](https://example.com) **b**\n# heading\n- item';

function htmlOf(file: IncidentFile): string {
  const incident = {
    ...file,
    id: 'id',
    url: 'https://ownerscope.example.com/incidents/id',
    revision: 1,
    editable: true,
  };
  const aftermath = {
    state: 'resolved' as const,
    message: file.title,
    objects: [],
    actions: file.actions,
    moreActions: false,
  };
  return marked.parse(postmortemOf(incident, aftermath), { async: false });
}

test('a postmortem has the story, the evidence, the timeline and the actions', () => {
  const html = htmlOf(incidentFile());
  expect([...html.matchAll(/<h\d>(.*?)</g)].map(([, heading]) => heading)).toEqual([
    'Route spring-sale will not delete',
    'Notes',
    'What it waited for',
    'Causes',
    'Findings',
    'Objects',
    'Timeline',
    'Actions since',
  ]);
  expect(html).toContain('Finalizer <code>dns.example.com/unregister</code>: <strong>dead</strong>');
  expect(html).toContain(
    '<td>Remove finalizer <code>dns.example.com/unregister</code> from Route spring-sale in edge</td>',
  );
});

test('markup in text from the cluster or a user adds no element to it', () => {
  const hostile = JSON.parse(JSON.stringify(incidentFile()), (key, value) =>
    FREE_TEXT.includes(key) ? value + MARKUP : value,
  );
  const elementsOf = (file: IncidentFile) => htmlOf(file).match(/<(?!code|br)\w+/g);
  expect(elementsOf(hostile)).toEqual(elementsOf(incidentFile()));
});
