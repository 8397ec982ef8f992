import { gzipSync } from 'node:zlib';
import { json, object } from '@/lib/dump/testing/saved';
import { expect, test } from '../fixtures';

const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=1024' } };
const MILLIONS = 42_000_000;

function upload(url: string, text: string, query = '') {
  return fetch(`${url}/api/v1/dumps${query}`, { method: 'POST', body: gzipSync(text, { level: 1 }) });
}

test('a small upload of very many values is refused, and the server lives', async ({ serve }) => {
  const { url } = await serve([], SMALL_HEAP);
  for (const [text, limit] of [
    [`{"apiVersion":"v1","kind":"List","items":[${'{},'.repeat(MILLIONS)}{}]}`, '250,000 objects'],
    ['{}\n'.repeat(MILLIONS), '250,000 objects'],
    [`{"kind":"ConfigMap","data":[${'{},'.repeat(MILLIONS)}{}]}`, '1,000,000 values'],
    [`apiVersion: v1\nitems:\n${'- {}\n'.repeat(MILLIONS / 2)}kind: List\n`, '250,000 objects'],
    [`kind: ConfigMap\ndata: [${'{},'.repeat(MILLIONS / 10)}]\n`, '1,000,000 values'],
  ] as const) {
    const response = await upload(url, text);
    expect(await response.json()).toMatchObject({ status: 413, detail: expect.stringContaining(limit) });
  }
  const next = await upload(url, json(object('v1 Pod', 'shop/web')), '?whole=true');
  expect(await next.json()).toMatchObject({ objectCount: 1, dump: { whole: true } });
});

test('so is a dump or an incident file with very many mistakes', async ({ serve }) => {
  const { url } = await serve([], SMALL_HEAP);
  const mistakes = (count: number) => `[${'{},'.repeat(count)}{}]`;
  const dump = await upload(url, `{"format":"ownerscope-dump","version":1,"probes":${mistakes(400_000)}}`);
  expect(await dump.json()).toMatchObject({ status: 422, detail: expect.stringContaining('damaged') });
  const body = `{"format":"ownerscope-incident","version":1,"actions":${mistakes(5_000_000)}}`;
  const incident = await fetch(`${url}/api/v1/incidents/import`, { method: 'POST', body });
  expect(await incident.json()).toMatchObject({ detail: expect.stringContaining('damaged') });
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
});

test('large uploads that are each within the limits make room for one another', async ({ serve }) => {
  const { url } = await serve([], SMALL_HEAP);
  const labels = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`l${index}`, 'a']));
  const pods = Array.from({ length: 70_000 }, (_, index) =>
    JSON.stringify(object('v1 Pod', `shop/${index}`, { labels })),
  );
  const names = [];
  for (let count = 0; count < 2; count++)
    names.push((await (await upload(url, pods.join('\n'))).json()).name);
  const { items } = await (await fetch(`${url}/api/v1/clusters`)).json();
  expect(items).toMatchObject([{ name: 'sample' }, { name: names[1], objectCount: pods.length }]);
});
