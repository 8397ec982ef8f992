import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, get } from 'node:https';
import { join } from 'node:path';
import type { ControlPlane } from '../cluster/control-plane';
import { Child, temporaryFolder } from '../support/child';
import { freePort } from '../support/ports';
import { findProgram } from '../support/programs';
import { METADATA_LIST, watchablePaths } from '../watch/fresh-list';
import {
  atMost,
  type Figure,
  median,
  megabytes,
  milliseconds,
  ratio,
  seconds,
  timed,
  whole,
} from './figures';
import { MeasuredServer, untilReady } from './measured-server';
import type { Readings } from './sensor';

const RUNS = 3;

/** The floor: every kind's metadata at once, in plain JSON pages of 500, read only for the next page's token. */
async function fetchAndDiscard(cluster: ControlPlane, paths: string[]): Promise<void> {
  const agent = new Agent({ ca: readFileSync(cluster.caFile), keepAlive: true });
  const headers = { authorization: `Bearer ${cluster.tokens.admin}`, accept: METADATA_LIST };
  const readPages = async (path: string, token = ''): Promise<void> => {
    const request = get(`${cluster.url}${path}?limit=500&continue=${encodeURIComponent(token)}`, {
      agent,
      headers,
    });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode}`);
    let head = '';
    for await (const chunk of response) if (head.length < 2000) head += chunk.toString('latin1', 0, 2000);
    const next = /"continue":"([^"]+)"/.exec(head)?.[1];
    if (next) await readPages(path, next);
  };
  await Promise.all(paths.map((path) => readPages(path)));
  agent.destroy();
}

async function kubectlGet(cluster: ControlPlane, kinds: string[]): Promise<void> {
  const flags = ['--kubeconfig', cluster.kubeconfig, '--cache-dir', join(cluster.dir, 'kubectl-cache')];
  const kubectl = spawn(await findProgram('kubectl'), [...flags, 'get', kinds.join(), '-A', '-o', 'json'], {
    stdio: 'ignore',
  });
  const [code] = await once(kubectl, 'exit');
  if (code !== 0) throw new Error(`kubectl ended with ${code}`);
}

/** From the command to `/readyz`, in milliseconds. */
async function npmStart(cluster: ControlPlane): Promise<number> {
  const [home, port] = [temporaryFolder('home'), await freePort()];
  const flags = ['--kubeconfig', cluster.kubeconfig, '--port', String(port), '--data-dir', home.path];
  const env = { PATH: process.env.PATH, HOME: home.path, npm_config_update_notifier: 'false' };
  const began = performance.now();
  const npm = new Child('npm', ['start', '--', ...flags], {
    env,
    cwd: join(import.meta.dirname, '..', '..'),
  });
  await untilReady(`http://127.0.0.1:${port}`, npm);
  const took = performance.now() - began;
  await npm.stop();
  home.remove();
  return took;
}

/** The floor and the product take turns, so that a change in the machine's load falls on both. */
export async function startUp(cluster: ControlPlane, withKubectl: boolean): Promise<Figure[]> {
  const paths = await watchablePaths(cluster.api);
  const runs: (Record<'floor' | 'ours' | 'cpu' | 'npm', number> & { stall: Readings['stall'] })[] = [];
  // The API server's first lists are its slowest.
  await fetchAndDiscard(cluster, [...paths.values()]);
  for (let run = 0; run < RUNS; run++) {
    const floor = await timed(() => fetchAndDiscard(cluster, [...paths.values()]));
    const measured = await MeasuredServer.start(cluster);
    const cpu = await measured.read('cpu');
    await measured.stop();
    runs.push({
      floor,
      ours: measured.startUp,
      cpu,
      npm: await npmStart(cluster),
      stall: measured.syncStall,
    });
  }
  const [floor, ours, cpu, npm] = (['floor', 'ours', 'cpu', 'npm'] as const).map((key) =>
    median(runs.map((run) => run[key])),
  ) as [number, number, number, number];
  const stall = (key: 'wall' | 'cpu') => median(runs.map((run) => run.stall[key]));
  const figures: Figure[] = [
    { what: 'Process start to `/readyz`', measured: `${seconds(ours)} (${seconds(cpu)} of CPU)` },
    atMost(
      "…against fetching and discarding every object's metadata",
      ours / floor,
      1.3,
      ratio,
      `that takes ${seconds(floor)}`,
    ),
    atMost('…through `npm start`, against the same', npm / floor, 1.5, ratio, seconds(npm)),
    atMost(
      'Longest stall of the event loop while syncing',
      stall('wall'),
      150,
      milliseconds,
      `${milliseconds(stall('cpu'))} of CPU`,
    ),
  ];
  if (!withKubectl) return figures;
  const kubectl = await timed(() => kubectlGet(cluster, [...paths.keys()]));
  return figures.toSpliced(3, 0, {
    what: '…against `kubectl get` of all kinds, `-A -o json`',
    measured: `${ratio(kubectl / ours)} faster (that takes ${seconds(kubectl)})`,
    target: 'at least 7.0×',
    isMet: kubectl / ours >= 7,
  });
}

export async function memory(cluster: ControlPlane, measured: MeasuredServer): Promise<Figure[]> {
  const weigh = async (one: MeasuredServer) => ({
    ...(await one.ask<{ objectCount: number }>('')),
    ...(await one.read('memory')),
  });
  const bare = await MeasuredServer.start(cluster, ['--namespace', 'default']);
  const empty = await weigh(bare).finally(() => bare.stop());
  const full = await weigh(measured);
  const perObject = (full.heap - empty.heap) / (full.objectCount - empty.objectCount);
  return [
    atMost(
      'Heap for each object',
      perObject,
      1500,
      (bytes) => `${whole(bytes)} B`,
      `${megabytes(full.heap)} in all for ${whole(full.objectCount)}`,
    ),
    atMost('Peak RSS through the sync', full.peakRss, 280e6, megabytes),
    { what: 'CPU when idle', measured: `${(await measured.idleCpu()).toFixed(1)}% of a core` },
  ];
}
