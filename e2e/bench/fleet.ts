import { readFileSync, writeFileSync } from 'node:fs';
import type { ClusterItem } from '@/lib/model/api/clusters';
import type { ControlPlane } from '../cluster/control-plane';
import { atMost, type Figure, median, megabytes, milliseconds, ratio, timed, whole } from './figures';
import { startLarge } from './kept-clusters';
import { MeasuredServer } from './measured-server';

const CLUSTERS = 20;
/** With those of a bare control plane, about 2,700. */
const OBJECTS = 2_400;
const IDLE_MS = 15_000;

/** Each context has its own watches, graph and diagnosis, so one control plane can stand for them all. */
async function watching(cluster: ControlPlane, count: number) {
  const names = Array.from({ length: count }, (_, index) => (index === 0 ? cluster.context : `c${index}`));
  const config = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8'));
  config.contexts = names.map((name) => ({ ...config.contexts[0], name }));
  const kubeconfig = `${cluster.kubeconfig}-${count}`;
  writeFileSync(kubeconfig, JSON.stringify(config));
  const contexts = names.flatMap((name) => ['--context', name]);
  const measured = await MeasuredServer.start(cluster, ['--kubeconfig', kubeconfig, ...contexts]);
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
  ];
}
