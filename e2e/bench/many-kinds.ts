import { setTimeout as sleep } from 'node:timers/promises';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { ControlPlane } from '../cluster/control-plane';
import { until } from '../support/until';
import { defineKinds } from '../watch/many-kinds';
import { atMost, type Figure, milliseconds, seconds, timed } from './figures';
import { MeasuredServer } from './measured-server';

const CRDS = 300;

export async function manyKinds(): Promise<Figure[]> {
  const cluster = await ControlPlane.start();
  await cluster.stopControllerManager();
  const stage = cluster.in('default');
  await defineKinds(stage, CRDS);
  const measured = await MeasuredServer.start(cluster);
  const liveKinds = async () => (await measured.ask<ClusterItem>('')).coverage.live;
  const { kinds } = (await measured.ask<ClusterItem>('')).coverage;
  // The API server turns watches away while it fills a new kind's cache, so a kind may be a gap for a moment.
  const lastKind = await timed(() =>
    until('every kind to be live', async () => (await liveKinds()) === kinds),
  );
  const idle = await measured.idleCpu();
  const arrival = await timed(async () => {
    await stage.crd('Latecomer');
    while ((await liveKinds()) <= kinds) await sleep(20);
  });
  await measured.stop();
  await cluster.stop();
  return [
    {
      what: `With ${CRDS} CRDs: process start to all ${kinds} kinds being live`,
      measured: seconds(measured.startUp + lastKind),
    },
    { what: '…CPU when idle', measured: `${idle.toFixed(1)}% of a core` },
    atMost('…from creating one more to its kind being live', arrival, 2000, milliseconds),
  ];
}
