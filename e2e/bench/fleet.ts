import { readFileSync, writeFileSync } from 'node:fs';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { ControlPlane } from '../cluster/control-plane';
import { type Figure, median, megabytes, milliseconds, ratio, timed } from './figures';
import { MeasuredServer } from './measured-server';

const CLUSTERS = 20;
const IDLE_MS = 10_000;

/** Each context has its own watches, graph and diagnosis, so one bare control plane can stand for them all. */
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
  const { kinds } = (await measured.ask<ClusterItem>('')).coverage;
  const memory = await measured.read('memory');
  await measured.stop();
  return { cpu, kinds, ...memory, answer: median(answers) };
}

export async function fleet(): Promise<Figure[]> {
  const cluster = await ControlPlane.start();
  await cluster.stopControllerManager();
  const [one, many] = [await watching(cluster, 1), await watching(cluster, CLUSTERS)];
  await cluster.stop();
  const further = (more: number, less: number) => (more - less) / (CLUSTERS - 1);
  return [
    {
      what: `${CLUSTERS} bare clusters of ${one.kinds} kinds in one process: heap, against one`,
      measured: `${ratio(many.heap / one.heap)} (${megabytes(further(many.heap, one.heap))} for each further one)`,
    },
    {
      what: '…peak RSS',
      measured: `${ratio(many.peakRss / one.peakRss)} (${megabytes(further(many.peakRss, one.peakRss))} for each)`,
    },
    {
      what: '…CPU when idle',
      measured: `${ratio(many.cpu / one.cpu)} (${further(many.cpu, one.cpu).toFixed(1)}% of a core for each)`,
    },
    {
      what: '…the fleet table',
      measured: `${ratio(many.answer / one.answer)} (${milliseconds(many.answer)})`,
    },
  ];
}
