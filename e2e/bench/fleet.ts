import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClusterItem } from '@/lib/model/api/clusters';
import type { ControlPlane } from '../cluster/control-plane';
import { Server } from '../support/product';
import { until } from '../support/until';
import { Relay } from '../watch/relay';
import { atMost, type Figure, median, megabytes, milliseconds, ratio, timed, whole } from './figures';
import { startLarge } from './kept-clusters';
import { MeasuredServer } from './measured-server';

const CLUSTERS = 20;
/** With those of a bare control plane, about 2,700. */
const OBJECTS = 2_400;
const IDLE_MS = 15_000;
const SLOW = 4;
const LATE_MS = 2_000;

/** Each context has its own watches, graph and diagnosis, so one control plane can stand for them all. */
function flagsFor(cluster: ControlPlane, others: number, server = cluster.url): string[] {
  const names = Array.from({ length: others }, (_, index) => `c${index}`);
  const config = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8'));
  const [{ context }] = config.contexts;
  config.clusters.push({ name: 'other', cluster: { ...config.clusters[0].cluster, server } });
  config.contexts.push(...names.map((name) => ({ name, context: { ...context, cluster: 'other' } })));
  const kubeconfig = `${cluster.kubeconfig}-${others}`;
  writeFileSync(kubeconfig, JSON.stringify(config));
  return ['--kubeconfig', kubeconfig, ...[cluster.context, ...names].flatMap((name) => ['--context', name])];
}

/** From process start to the first context being ready. */
async function startUp(cluster: ControlPlane, flags: string[]): Promise<number> {
  let server!: Server;
  const time = await timed(async () => {
    server = await Server.start(flags, { waitFor: '/healthz' });
    const url = `${server.url}/api/v1/clusters/${cluster.context}`;
    await until('the context to be ready', async () => (await (await fetch(url)).json()).ready);
  });
  await server.dispose();
  return time;
}

async function besideSlowOnes(cluster: ControlPlane): Promise<Figure> {
  const relay = await Relay.start(cluster);
  relay.inject(({ type }) => (type === 'list' ? { heldUntil: sleep(LATE_MS) } : undefined));
  const [alone, beside]: number[][] = [[], []];
  for (let turn = 0; turn < 3; turn++) {
    alone.push(await startUp(cluster, flagsFor(cluster, 0)));
    beside.push(await startUp(cluster, flagsFor(cluster, SLOW, relay.url)));
  }
  await relay.stop();
  const what = `One of them to ready beside ${SLOW} slow ones, against alone`;
  return atMost(what, median(beside) / median(alone), 1.5, ratio, milliseconds(median(beside)));
}

async function watching(cluster: ControlPlane, count: number) {
  const measured = await MeasuredServer.start(cluster, flagsFor(cluster, count - 1));
  const cpu = await measured.idleCpu(IDLE_MS);
  const answers = [];
  for (let turn = 0; turn < 21; turn++)
    answers.push(await timed(async () => (await fetch(`${measured.server.url}/api/v1/fleet`)).text()));
  const { objectCount } = await measured.ask<ClusterItem>('');
  const memory = await measured.read('memory');
  const connections = (await measured.read('peers')).filter((port) => port === cluster.ports.api).length;
  await measured.stop();
  return { cpu, objectCount, connections, ...memory, answer: median(answers) };
}

export async function fleet(): Promise<Figure[]> {
  const cluster = await startLarge(OBJECTS);
  const [one, many] = [await watching(cluster, 1), await watching(cluster, CLUSTERS)];
  const delay = await besideSlowOnes(cluster);
  await cluster.stop();
  const further = (more: number, less: number) => (more - less) / (CLUSTERS - 1);
  return [
    {
      what: `${CLUSTERS} clusters of ${whole(one.objectCount)} objects in one process: heap, against one`,
      measured: `${ratio(many.heap / one.heap)} (${megabytes(further(many.heap, one.heap))} for each further one)`,
    },
    atMost(
      '…peak RSS, for each further one',
      further(many.peakRss, one.peakRss),
      10e6,
      megabytes,
      `${megabytes(many.peakRss)} in all`,
    ),
    atMost('…connections at rest, for each', many.connections / CLUSTERS, 5, whole),
    {
      what: '…CPU when idle',
      measured: `${ratio(many.cpu / one.cpu)} (${further(many.cpu, one.cpu).toFixed(2)}% of a core for each)`,
    },
    {
      what: '…the fleet table',
      measured: `${ratio(many.answer / one.answer)} (${milliseconds(many.answer)})`,
    },
    delay,
  ];
}
