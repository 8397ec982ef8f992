import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { list, object } from '@/lib/dump/testing/saved';
import { Client, inCluster } from '../server/client';
import { temporaryFolder } from '../support/child';
import { Server } from '../support/product';
import { atMost, type Figure, median, milliseconds, ratio, timed, whole } from './figures';

const [FEW, MANY] = [50_000, 500_000];
const PER_APP = { 'v1 ConfigMap': 4, 'v1 Pod': 10, 'v1 Secret': 2, 'example.com/v1 Widget': 4 };
const APP_SIZE = 20;
const APPS_PER_NAMESPACE = 25;
const ROLES = ['api', 'web', 'worker', 'cache', 'ledger'];
const SAMPLES = Array.from({ length: 20 }, (_, index) => 1000 + 71 * index);
const COMMON = [...ROLES, ...'0123456789e', 'pod', 'secret/web', 'wor', 'load'];

const appOf = (index: number): string => `${ROLES[index % ROLES.length]}-${index}`;

function* objectsFor(count: number): Generator<object> {
  for (const [type, perApp] of Object.entries(PER_APP)) {
    for (let index = 0; index < (count / APP_SIZE) * perApp; index++) {
      const nth = Math.floor(index / perApp);
      const app = appOf(nth);
      const name = `${app}-${hash('md5', app).slice(0, 8)}-${hash('md5', `${index}`).slice(0, 7)}`;
      yield object(type, `load-${Math.floor(nth / APPS_PER_NAMESPACE)}/${name}`, { labels: { app } });
    }
  }
}

/** Each but the last asks every query for the first time. */
const QUERIES = {
  'a name': SAMPLES.map(appOf),
  'a label': SAMPLES.map((index) => `app=${appOf(index)}`),
  'what is not there': SAMPLES.map((index) => `no-such-${index}`),
  'a letter or a common word': COMMON,
  'the same again': COMMON,
};

async function measure(count: number): Promise<{ first: number; medians: number[] }> {
  const folder = temporaryFolder('search');
  const file = join(folder.path, 'names.json');
  writeFileSync(file, JSON.stringify(list([...objectsFor(count)])));
  const server = await Server.start(['--from', file]);
  try {
    const ask = (q: string): Promise<number> =>
      timed(async () => {
        const path = inCluster(`/search?q=${encodeURIComponent(q)}`, 'names.json');
        const { json } = await new Client(server.url).send('GET', path);
        if (json.total > 0 === q.startsWith('no-such')) throw new Error(`${q} finds ${json.total}.`);
      });
    const first = await ask(appOf(1));
    const medians = [];
    for (const queries of Object.values(QUERIES)) {
      const times = [];
      for (const q of queries) times.push(await ask(q));
      medians.push(median(times));
    }
    return { first, medians };
  } finally {
    await server.dispose();
    folder.remove();
  }
}

export async function search(): Promise<Figure[]> {
  const [few, many] = [await measure(FEW), await measure(MANY)];
  return [
    {
      what: `The first search in ${whole(MANY)} objects, which indexes them`,
      measured: milliseconds(many.first),
    },
    ...Object.keys(QUERIES).map((what, index) => {
      const [small, large] = [few.medians[index]!, many.medians[index]!];
      return atMost(
        `…then for ${what}, against ${whole(FEW)} objects`,
        large / small,
        3,
        ratio,
        milliseconds(large),
      );
    }),
  ];
}
