import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { IncidentFile } from '@/lib/model/history/incident';
import { incidentFile, VERSION_1 } from '@/lib/storage/testing/samples';
import { readIncidentFile } from './incident-file';

const text = readFileSync(VERSION_1.incidentFile, 'utf8');

function spoilt(spoil: (file: IncidentFile) => unknown): Buffer {
  const file = incidentFile();
  spoil(file);
  return Buffer.from(JSON.stringify(file));
}

test.each([
  ['as it was exported', Buffer.from(text)],
  ['with a byte-order mark and CRLF', Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['as UTF-16 from PowerShell', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['as big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('a file of version 1 opens whole %s', (_, bytes) => {
  expect(readIncidentFile(bytes)).toEqual(JSON.parse(text));
});

test.each([
  ['an empty file', Buffer.alloc(0), /is empty/],
  ['a cut file', Buffer.from(text.slice(0, 900)), /cut short/],
  ['another encoding', Buffer.from('{"title": "Ärger"}', 'latin1'), /not UTF-8/],
  ['UTF-16 without a mark', Buffer.from(text, 'utf16le'), /byte order mark/],
  ['a dump', Buffer.from('{"kind": "List", "items": []}'), /not an incident file/],
  ['a newer version', Buffer.from('{"format": "ownerscope-incident", "version": 2}'), /version 2.*Upgrade/],
  ['a wrong value', spoilt((file) => (file.capturedAt = 'yesterday')), /damaged: capturedAt/],
  ['a scene without its object', spoilt((file) => (file.scene.details = [])), /lacks the object/],
  [
    'a node that is its own parent',
    spoilt(({ scene }) => (scene.neighbourhood.nodes[0]!.parent = scene.neighbourhood.nodes[0]!.id)),
    /no parent before it/,
  ],
  [
    'a node twice',
    spoilt(({ scene: { neighbourhood } }) => neighbourhood.nodes.push(neighbourhood.nodes[0]!)),
    /used twice/,
  ],
  [
    'an edge to nowhere',
    spoilt(({ scene }) => (scene.neighbourhood.edges[0]!.target = 'nowhere')),
    /"nowhere" lacks a node/,
  ],
])('%s is refused with its cause', (_, bytes, cause) => {
  expect(() => readIncidentFile(bytes)).toThrow(cause);
});
