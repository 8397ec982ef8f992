import { expect, test } from 'vitest';
import { parseConfig } from './config-file';

test.each([
  ['', {}],
  ['\uFEFFignore:\r\n  - type: orphan\r\n', { ignore: [{ type: 'orphan' }] }],
  ['{\n\t"ignore": [{ "namespace": "kube-*" }]\n}', { ignore: [{ namespace: 'kube-*' }] }],
])('%j is read', (text, config) => {
  expect(parseConfig(text, 'c.yaml')).toEqual(config);
});

test.each([
  ['a wrong value', 'ignore:\n  - type: orfan\n', /c\.yaml:2:11: ignore\[0\]\.type: /],
  ['an unknown key', 'ignore: []\nfinalisers: []\n', /c\.yaml:2:1: .*finalisers/],
  ['a missing field', 'finalizers:\n  - project: Backups\n', /c\.yaml:2:5: finalizers\[0\]\.name: /],
  ['a key given twice', 'ignore: []\nignore: []\n', /c\.yaml:2:1: /],
  ['broken JSON', '{\n  "ignore": [\n    { "kind": "Pod" ]\n}', /c\.yaml:3:21: /],
  ['a pattern that reads as an alias', 'ignore:\n  - name: *-canary\n', /c\.yaml:2:11: .*quotes/],
])('%s is reported with its place', (_, text, place) => {
  expect(() => parseConfig(text, 'c.yaml')).toThrow(place);
});
