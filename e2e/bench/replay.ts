import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { atMost, type Figure, megabytes, ratio, seconds, whole } from './figures';
import type { Replayed } from './replay-process';

const SIZES = [500_000, 1_000_000] as const;

async function replayOf(objects: number): Promise<Replayed> {
  const flags = [
    '--expose-gc',
    '--import',
    'tsx',
    join(import.meta.dirname, 'replay-process.ts'),
    String(objects),
  ];
  return JSON.parse((await promisify(execFile)(process.execPath, flags)).stdout);
}

/** Each size has a process of its own, so that its peak memory is its own. */
export async function replay(): Promise<Figure[]> {
  const [half, million] = [await replayOf(SIZES[0]), await replayOf(SIZES[1])];
  const row = ({ objects, cpu, heap, eventCpu }: Replayed): Figure => ({
    what: `${whole(objects)} objects replayed and diagnosed`,
    measured: `${seconds(cpu)} of CPU, ${megabytes(heap)} of heap; then ${whole(eventCpu * 1000)} µs an event`,
  });
  return [
    row(half),
    row(million),
    atMost('…growth of time', million.cpu / half.cpu, 2.4, ratio),
    atMost('…growth of heap', million.heap / half.heap, 2.2, ratio),
    atMost('…growth of the cost of an event', million.eventCpu / half.eventCpu, 1.3, ratio),
    atMost('…peak RSS with a million', million.peakRss, 1500e6, megabytes),
  ];
}
