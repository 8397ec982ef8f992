import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { dump as yaml } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { readDump } from './read-dump';
import { json, list, object, readFile, readFolder, tar, zip } from './testing/saved';

const items = [
  object('v1 ConfigMap', 'shop/café', { finalizers: ['example.com/hold'] }, { data: { text: 'a "}\\' } }),
  object('v1 ConfigMap', 'shop/routes', { deletionTimestamp: '2026-03-01T09:30:00Z' }),
];
const [asJson, asYaml] = [json(list(items)), yaml(list(items))];
const bare = items.map(({ metadata }) => ({ metadata }));
const WARNINGS = `$ kubectl get cm -o yaml
Warning: v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice
E0301 09:00:00.000001   17 memcache.go:287] couldn't get resource list for metrics.k8s.io/v1beta1: {down}
`;
const UNRELATED = {
  'README.md': '# Notes',
  'logs/app.log': '{"apiVersion": broken',
  'notes.txt': 'apiVersion: [ was wrong',
  'tsconfig.json': '{ /* not JSON */ }',
  'chart/deployment.yaml': 'apiVersion: apps/v1\n{{- if .Values.on }}: [',
  'manifest.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: never-applied}',
  'core-dump': Buffer.alloc(2000),
  '__MACOSX/._cm.json': '\0\x05apiVersion:',
};
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('gives the same records for', () => {
  const forms = {
    YAML: () => readFile(asYaml),
    'several YAML documents': () => readFile(`---\n${items.map((item) => yaml(item)).join('---\n')}---\n`),
    'YAML appended with >>': () => readFile(items.map((item) => yaml(list([item]))).join('')),
    'YAML with anchors': () => readFile(yaml(list([items[0], ...items]))),
    'YAML redacted by a bundle': () =>
      readFile(`${asYaml}ips:\n  ***HIDDEN***: 1\n  ***HIDDEN***: ***HIDDEN***\n`),
    'concatenated JSON': () => readFile(items.map((item) => JSON.stringify(item)).join('')),
    'a bare array': () => readFile(json(items)),
    'items without a kind': () => readFile(json(list(bare, 'ConfigMapList'))),
    'items whose kind only the path tells': () => readFolder({ 'configmaps/shop.json': json(bare) }),
    'a BOM and CRLF': () => readFile(`\ufeff${asYaml.replaceAll('\n', '\r\n')}`),
    'UTF-16 from PowerShell': () => readFile(utf16(`\ufeff${asJson.replaceAll('\n', '\r\n')}`)),
    'UTF-16, big-endian': () => readFile(utf16(`\ufeff${asYaml}`).swap16()),
    'a log that is not text': () =>
      readFile(
        Buffer.concat([
          Buffer.from(`${asJson}==== START logs for a ====\n`),
          Buffer.from([0xff, 0]),
          Buffer.from('\n==== END logs for a ====\n'),
        ]),
      ),
    'warnings around JSON': () => readFile(`${WARNINGS}${asJson}Error from server (Forbidden): no\n`),
    'warnings above YAML': () => readFile(WARNINGS + asYaml),
    'the no-break spaces of a web page': () => readFile(asYaml.replaceAll(' ', '\u00a0')),
    'terminal colours': () => readFile(asYaml.replaceAll('kind', '\x1b[36mkind\x1b[0m')),
    'logs between lists': () =>
      readFile(
        `${asJson}==== START logs for container a ====\n{"level": oops\n==== END logs for container a ====\n`,
      ),
    'a file that is named after its kind': () => readFolder({ 'widgets.example.com': asYaml }),
    'a .txt file beside a huge one': () =>
      readFolder({ 'saved.txt': asYaml, 'journal.txt': 'x'.repeat(9000) }, { fileBytes: 8000 }),
    'a folder with unrelated files': () => readFolder({ ...UNRELATED, 'a/b/saved.yml': asYaml }),
    gzip: () => readFile(gzipSync(asJson)),
    '.tar.gz': async () => readFile(gzipSync(await tar({ ...UNRELATED, './bundle/cm.json': asJson }))),
    '.zip': async () => readFile(await zip({ ...UNRELATED, 'bundle/cm.yaml': utf16(`\ufeff${asYaml}`) })),
    'a .tar.gz in a .zip': async () =>
      readFile(await zip({ 'in.tar.gz': gzipSync(await tar({ 'cm.json': asJson })) })),
  };
  test.each(Object.entries(forms))('%s', async (_, read) => {
    const { records } = await read();
    expect(records).toMatchObject([
      { kind: 'ConfigMap', name: 'café', finalizers: ['example.com/hold'] },
      { kind: 'ConfigMap', name: 'routes', deletedAt: Date.parse('2026-03-01T09:30:00Z') },
    ]);
  });
});

test('keeps the later copy of an object that was saved twice', async () => {
  const later = object('v1 ConfigMap', 'shop/routes', { resourceVersion: '10', finalizers: ['a.b/later'] });
  const { records } = await readFolder({ 'a.json': json(later), 'b.json': json(items[1]) });
  expect(records).toMatchObject([{ finalizers: ['a.b/later'] }]);
});

test('keeps no value of a Secret', async () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2' };
  const dump = await readFile(
    json(object('v1 Secret', 'shop/db', { annotations }, { data: { a: 'hunter2' } })),
  );
  expect(dump.records).toHaveLength(1);
  expect(JSON.stringify(dump)).not.toContain('hunter2');
});

test('lets go of the YAML that it has read, and so of the values in it', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const memoryInUse = () => {
    collect();
    const { used_heap_size: heap, external_memory: external } = getHeapStatistics();
    return heap + external;
  };
  const size = 2 ** 22;
  const head = Buffer.from(`${yaml(object('v1 Secret', 'shop/db'))}data:\n  a: `);
  const saved = Buffer.alloc(size, 'x').fill(head, 0, head.length);
  const before = memoryInUse();
  const dump = await readFile(saved);
  // The engine holds on to the last text that a regular expression has matched.
  await readFile(asYaml);
  await expect.poll(() => memoryInUse() - before, { timeout: 20_000 }).toBeLessThan(size / 2);
  expect(dump.records).toHaveLength(1);
});

describe('names the file and line, and quotes nothing, for', () => {
  const head = '{\n"apiVersion": "v1",\n"data": {\n';
  test.each([
    ['a missing comma', `${head}"a": "hunter2"\n"b": 1}}`, /^saved, line 5: expected ',' or '}'/],
    ['a bare word', `Warning: old\n${head}"a": hunter2}}`, /^saved, line 5: expected a JSON value/],
    ['JSON that is cut short', `${head}"a": "hunter2`, /^saved, line 4: .*cut short/],
    ['a fault in a later document', `{}\n{}\n${head}"a": ,}}`, /^saved, line 6: /],
    ['a bracket too many', `${head}}}\n, "hunter2": 1}`, /^saved, line 5: /],
    ['bad indentation', 'apiVersion: v1\n---\ndata:\n  a: hunter2\n b: 1\n', /^saved, line 5: /],
    ['a tab', 'apiVersion: v1\ndata:\n\ta: hunter2\n', /^saved, line 3: .*tab/],
    ['an unknown alias', 'apiVersion: v1\na: *hunter2\n', /^saved, line 2: /],
    ['an unknown tag', 'apiVersion: v1\na: !hunter2 x\n', /^saved, line 2: /],
    [
      'a YAML list that is cut short',
      asYaml.split('\n').slice(0, 9).join('\n'),
      /^saved, line 9: .*cut short/,
    ],
  ])('%s', async (_, text, message) => {
    const error = await readFile(text).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('hunter2');
  });

  test('a broken file in an archive', async () => {
    const archive = await zip({ 'good.json': asJson, 'pods/shop.json': `${head}]` });
    await expect(readFile(archive, {}, 'bundle.zip')).rejects.toThrow('bundle.zip/pods/shop.json, line 4: ');
  });
});

describe('says what is wrong with', () => {
  test.each([
    ['an empty file', () => readFile(''), 'has no Kubernetes objects'],
    ['a table', () => readFile('NAME   READY\nweb-0  1/1\n'), 'kubectl get … -o json'],
    ['manifests', () => readFile(UNRELATED['manifest.yaml']), 'without a UID'],
    ['kindless objects', () => readFile(json(list(bare))), 'what kind they are'],
    ['an incident', () => readFile(json({ format: 'ownerscope-incident' })), 'Incidents page'],
    ['an image', () => readFile(Buffer.from('\x89PNG\0\0\0\0')), 'it is binary'],
    ['UTF-16 without a mark', () => readFile(utf16('apiVersion: v1')), 'UTF-16 without a byte order mark'],
    ['a Windows code page', () => readFile(Buffer.from(asYaml, 'latin1')), 'saved is not UTF-8'],
    [
      'a cut archive',
      async () => readFile(gzipSync(await tar({ 'cm.json': asJson })).subarray(0, 200)),
      'cut short',
    ],
    ['a cut zip', async () => readFile((await zip({ 'cm.json': asJson })).subarray(0, 200)), 'cut short'],
    ['a wrong path', () => readDump('no-such-dump.json'), 'There is no file or folder no-such-dump.json.'],
  ])('%s', (_, read, message) => expect(read()).rejects.toThrow(message));
});

describe('refuses', () => {
  const padding = ' '.repeat(5000);
  const laughs = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]\n`);
  const wrapped = (times) => (times === 0 ? asJson : gzipSync(wrapped(times - 1)));
  test.each([
    ['a large file', () => readFile(padding, { fileBytes: 4000 }), 'over the limit'],
    ['large YAML', () => readFile(asYaml, { yamlBytes: 100 }), 'The YAML in saved is over the limit'],
    ['gzip that inflates too far', () => readFile(gzipSync(padding), { fileBytes: 4000 }), 'over the limit'],
    [
      'a tar that is large in all',
      async () => readFile(await tar({ 'a.log': padding }), { totalBytes: 4000 }),
      'unpacked',
    ],
    [
      'a zip that is large in all',
      async () => readFile(await zip({ 'a.json': padding }), { totalBytes: 4000 }),
      'unpacked',
    ],
    [
      'a large folder',
      () => readFolder({ 'a.json': padding, 'b.json': padding }, { totalBytes: 8000 }),
      'over the limit',
    ],
    ['too many files', () => readFolder({ a: '', b: '', c: '' }, { files: 2 }), 'more than 2 files'],
    ['too many objects', () => readFile(asJson, { entries: 2 }), 'more than 2 objects'],
    ['too many values in JSON', () => readFile(asJson, { values: 10 }), 'more than 10 values'],
    ['too many values in YAML', () => readFile(asYaml, { values: 10 }), 'more than 10 values'],
    [
      'a large object',
      () => readFile(asJson, { objectBytes: 200 }),
      'one object is over the limit of 200 bytes',
    ],
    ['too much to keep', () => readFile(asJson, { keptBytes: 100 }), 'of memory'],
    ['too many kinds', () => readFile(asJson, { kinds: 2 }), 'more than 2 kinds'],
    ['too many other lines', () => readFile(WARNINGS + asJson, { lines: 2 }), 'more than 2 lines'],
    ['too many layers', () => readFile(wrapped(5)), 'more than 4 layers'],
    ['deep JSON', () => readFile('['.repeat(100_000)), 'deeper than the limit of 200'],
    ['deep YAML', () => readFile(`a: ${'['.repeat(100_000)}`), 'deeper than the limit of 200'],
    ['aliases that multiply', () => readFile(`l0: &l0 ha\n${laughs.join('')}`), 'aliases expand'],
    ['an alias to itself', () => readFile('items: &all [*all]'), 'aliases expand'],
  ])('%s', (_, read, message) => expect(read()).rejects.toThrow(message));
});
