// What is measured while 200 objects change each second, Pods among them.
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import { churn } from '../watch/churn';
import { atMost, type Figure, megabytes, milliseconds, p95, percentile, timed, whole } from './figures';
import { drawnAt, type MeasuredServer, withPage } from './measured-server';
import { GROUP } from './trees';

const CHANGES_PER_SECOND = 200;
/** A write to a Pod costs the API server four times as much, and two cores could not keep up the rate with more. */
const ONE_POD_IN = 8;
const SAMPLES = 60;
const STREAMS = 100;
const DEADLINE = 30_000;

/** Gives its finalizers to one App, and takes them away again. */
class Marker {
  constructor(
    private readonly cluster: ControlPlane,
    readonly app: KubeObject,
  ) {}

  set(...marks: string[]): Promise<unknown> {
    const metadata = { finalizers: [`${GROUP}/cleanup`, ...marks] };
    return this.cluster.in('default').patch(this.app, { metadata }, { manager: 'app-operator' });
  }
}

async function underChurn(
  cluster: ControlPlane,
  measure: (apps: KubeObject[], marker: Marker) => Promise<Figure[]>,
  { onlyPods = false } = {},
): Promise<Figure[]> {
  const stage = cluster.in('load-000');
  const [apps, pods, others] = await Promise.all([
    stage.list(`apps.${GROUP}`),
    stage.list('pods'),
    stage.select(`configmaps,secrets,certificates.${GROUP}`),
  ]);
  // The marked App's own tree is left alone, so that only a mark changes what is drawn of it.
  const marker = new Marker(cluster, apps[0]!);
  const isElsewhere = ({ metadata }: KubeObject) =>
    metadata.labels?.['app.kubernetes.io/name'] !== apps[0]!.metadata.name;
  const targets = { pods: pods.filter(isElsewhere), others: others.filter(isElsewhere) };
  const wanted = onlyPods ? CHANGES_PER_SECOND / ONE_POD_IN : CHANGES_PER_SECOND;
  const writes = churn(wanted, (turn) => {
    const among = onlyPods || turn % ONE_POD_IN === 0 ? targets.pods : targets.others;
    return stage.patch(among[Math.floor(Math.random() * among.length)]!, {
      metadata: { labels: { changed: String(performance.now()) } },
    });
  });
  const figures = await measure(apps, marker).finally(() => writes.stop().then(() => marker.set()));
  const perSecond = writes.rate();
  if (perSecond > 0.95 * wanted) return figures;
  return figures.map((figure) => ({
    ...figure,
    measured: `${figure.measured}, at only ${whole(perSecond)} changes a second`,
  }));
}

async function marksDrawn(page: Page, url: string, marker: Marker, what: string): Promise<Figure[]> {
  const { uid } = marker.app.metadata;
  await page.goto(`${url}/?uid=${uid}`);
  await page.locator(`[data-node="${uid}"]`).waitFor();
  const [samples, writes]: [number[], number[]] = [[], []];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const mark = `bench.example.com/mark-${sample}`;
    await sleep(100 + Math.random() * 100);
    const sentAt = Date.now();
    const drawn = drawnAt(page, `[data-node][title*="${mark},"]`);
    writes.push(await timed(() => marker.set(mark)));
    samples.push((await drawn) - sentAt);
  }
  return [
    p95(what, samples, 100),
    { what: '…of which the write itself, p95', measured: milliseconds(percentile(writes, 0.95)) },
  ];
}

/** The whole load saturates two cores, so it is also measured with the Pods' share alone. */
export function writeToPage(cluster: ControlPlane, { server }: MeasuredServer): Promise<Figure[]> {
  return withPage(async (page) => {
    const measure = (what: string, onlyPods: boolean) =>
      underChurn(cluster, (_, marker) => marksDrawn(page, server.url, marker, what), { onlyPods });
    return [
      ...(await measure('From sending a write to its change on the page', false)),
      ...(await measure('The same with only the Pods changing', true)),
    ];
  });
}

export function queries(cluster: ControlPlane, measured: MeasuredServer): Promise<Figure[]> {
  return underChurn(cluster, async (apps) => {
    const pathsOf = ({ metadata }: KubeObject, sample: number) => ({
      Findings: '/findings',
      Search: `/search?q=${[metadata.name, 'web', 'pod/cache-3', 'no-such-name', 'e'][sample % 5]}`,
      'A neighbourhood': `/graph?uid=${metadata.uid}`,
    });
    const samples = new Map<string, number[]>();
    await measured.read('stall');
    for (let sample = 0; sample < 3 * SAMPLES; sample++) {
      for (const [what, path] of Object.entries(pathsOf(apps[sample % apps.length]!, sample))) {
        samples.set(what, [...(samples.get(what) ?? []), await timed(() => measured.ask(path))]);
      }
      await sleep(20);
    }
    const stall = await measured.read('stall');
    return [
      ...[...samples].map(([what, times]) => p95(what, times, 50)),
      atMost(
        'Longest stall of the event loop meanwhile',
        stall.wall,
        150,
        milliseconds,
        `${milliseconds(stall.cpu)} of CPU`,
      ),
    ];
  });
}

export function streams(cluster: ControlPlane, measured: MeasuredServer): Promise<Figure[]> {
  return underChurn(cluster, async (_, marker) => {
    const open = async () => {
      const request = get(`${measured.api}/events?uid=${marker.app.metadata.uid}`, { agent: false });
      return ((await once(request, 'response')) as [IncomingMessage])[0].on('error', () => undefined);
    };
    /** For each write, the time until the last of the readers has heard of it. */
    const lags = async (readers: IncomingMessage[], count: number) => {
      const samples = [];
      for (let sample = 0; sample < count; sample++) {
        await sleep(150);
        const heard = readers.map((reader) =>
          once(reader, 'focus', { signal: AbortSignal.timeout(DEADLINE) }),
        );
        samples.push(
          await timed(() =>
            Promise.all([marker.set(`bench.example.com/of-${readers.length}-${sample}`), ...heard]),
          ),
        );
      }
      return samples;
    };
    const openReader = async () => {
      const reader = await open();
      reader.on('data', (chunk) => String(chunk).includes('event: focus') && reader.emit('focus'));
      await once(reader, 'focus');
      return reader;
    };

    const readers = [await openReader()];
    const alone = await lags(readers, SAMPLES / 3);
    const deaf = await open();
    readers.push(...(await Promise.all(Array.from({ length: STREAMS - 2 }, openReader))));
    const before = await measured.read('memory');
    const crowded = await lags(readers, SAMPLES);
    const after = await measured.read('memory');
    for (const stream of [deaf, ...readers]) stream.destroy();
    return [
      {
        what: 'From sending a write to its event on one stream, p95',
        measured: milliseconds(percentile(alone, 0.95)),
      },
      p95(`…to the last of ${STREAMS} streams, one of which never reads`, crowded, 250),
      atMost('Growth of the heap meanwhile', Math.max(0, after.heap - before.heap), 5e6, megabytes),
    ];
  });
}
