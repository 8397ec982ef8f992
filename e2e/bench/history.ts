// Three servers watch one cluster: with a million recorded deletions, with an empty history, and with none.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Storage } from '@/lib/storage/storage';
import { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import { churn } from '../watch/churn';
import { atMost, type Figure, median, megabytes, milliseconds, p95, ratio, timed, whole } from './figures';
import { MeasuredServer } from './measured-server';
import { fillJournal, rootOf } from './million';

const DELETIONS = 1_000_000;
const SAMPLES = 100;
const STARTS = 3;
const LIVES_PER_SECOND = 30;
const CHURN_MS = 40_000;
const percent = (share: number) => `${whole(share * 100)}%`;

async function starts(cluster: ControlPlane, flags: string[][]) {
  const runs = flags.map(() => ({ cpu: [] as number[], heap: [] as number[] }));
  for (let run = 0; run < STARTS; run++) {
    for (const [index, own] of flags.entries()) {
      const measured = await MeasuredServer.start(cluster, own);
      await measured.ask('/deletions');
      runs[index]!.cpu.push(await measured.read('cpu'));
      runs[index]!.heap.push((await measured.read('memory')).heap);
      await measured.stop();
    }
  }
  return runs.map(({ cpu, heap }) => ({ cpu: median(cpu), heap: median(heap) }));
}

async function queries(measured: MeasuredServer, rounds: number, now: number): Promise<Figure[]> {
  const samples = new Map<string, number[]>();
  for (let sample = 0; sample < SAMPLES; sample++) {
    const { at, record } = rootOf((sample * 7919) % rounds, DELETIONS, now);
    const words = [
      record.name,
      `secret ${record.name.slice(-6)}`,
      'no-such-name',
      `checkout-${sample}-`,
      'server',
    ];
    const q = encodeURIComponent(words[sample % words.length]!);
    const paths = {
      'a search of them': `/search?q=${q}`,
      'a page of those that match': `/deletions?q=${q}`,
      'a past neighbourhood': `/graph?uid=${record.uid}&at=${new Date(at - 1000).toISOString()}`,
      'a day on the strip': '/timeline',
    };
    for (const [what, path] of Object.entries(paths))
      samples.set(what, [...(samples.get(what) ?? []), await timed(() => measured.ask(path))]);
  }
  const everywhere = [];
  for (let day = 1; day <= 5; day++) {
    const at = new Date(now - 5 * day * 86_400_000).toISOString();
    everywhere.push(await timed(() => measured.ask(`/search?q=server&at=${at}`)));
  }
  return [
    ...[...samples].map(([what, times]) => p95(`…${what}`, times, 100)),
    { what: '…the past of all namespaces at once', measured: milliseconds(median(everywhere)) },
  ];
}

/** Each life is a Pod that is made, reported ready and deleted, so every third event is a deletion or its start. */
async function costOfEvents(cluster: ControlPlane, servers: MeasuredServer[]): Promise<number[]> {
  const stage = await cluster.namespace('churn');
  const owner = ownedBy(await stage.configMap('owner'), CONTROLLER);
  const run = async (name: string, duration: number) => {
    const lives = churn(LIVES_PER_SECOND, async (turn) =>
      stage.delete(await stage.reportPod(await stage.pod(`${name}-${turn}`, owner), 'ready')),
    );
    await sleep(duration);
    await lives.stop();
    await sleep(5000);
  };
  const read = () => Promise.all(servers.map((one) => one.read('rest').then(() => one.read('cpu'))));
  await run('warm', CHURN_MS / 2);
  const before = await read();
  await run('worker', CHURN_MS);
  return (await read()).map((cpu, index) => cpu - before[index]!);
}

export async function history(): Promise<Figure[]> {
  await using cleanup = new AsyncDisposableStack();
  const cluster = cleanup.adopt(await ControlPlane.start(), (started) => started.stop());
  const [dataDir, now] = [join(cluster.dir, 'million'), Date.now()];
  const storage = new Storage({ dataDir }, () => undefined);
  const { uid } = (await cluster.in('default').get('namespace/kube-system')).metadata;
  const rounds = await fillJournal(await storage.journals.open(uid, cluster.context), DELETIONS, now);
  await storage.close();
  const bytes = statSync(storage.place).size / DELETIONS;

  const full = ['--data-dir', dataDir, '--history-limit', String(2 * DELETIONS)];
  const [large, empty] = await starts(cluster, [full, []]);
  const start = async (flags: string[]) =>
    cleanup.adopt(await MeasuredServer.start(cluster, flags), (one) => one.stop());
  const [recording, bare] = [await start(full), await start(['--history', '0'])];
  const [withHistory = 0, without = 0] = await costOfEvents(cluster, [recording, bare]);
  return [
    atMost(`A record on disk, of ${whole(DELETIONS)} deletions`, bytes, 400, (size) => `${whole(size)} B`),
    ...(await queries(recording, rounds, now)),
    atMost('…CPU to start, against an empty history', large!.cpu / empty!.cpu, 1.1, ratio),
    atMost('…heap, against an empty history', large!.heap / empty!.heap, 1.1, ratio, megabytes(large!.heap)),
    atMost(
      '…CPU that recording adds under Pod churn',
      withHistory / without - 1,
      0.15,
      percent,
      `${milliseconds(withHistory)} against ${milliseconds(without)}`,
    ),
  ];
}
