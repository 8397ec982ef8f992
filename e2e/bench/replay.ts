import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { temporaryFolder } from '../support/child';
import { atMost, type Figure, megabytes, ratio, seconds, whole } from './figures';
import type { Replayed } from './replay-process';

const SIZES = [500_000, 1_000_000] as const;

/** Bundled as the product is, since a loader of TypeScript would add its own memory. */
async function replayOf(objects: number): Promise<Replayed> {
  const folder = temporaryFolder('replay');
  const outfile = join(folder.path, 'replay.mjs');
  await build({
    entryPoints: [join(import.meta.dirname, 'replay-process.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  });
  const { stdout } = await promisify(execFile)(process.execPath, ['--expose-gc', outfile, String(objects)]);
  folder.remove();
  return JSON.parse(stdout);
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
    atMost('…peak RSS with a million', million.peakRss, 900e6, megabytes),
  ];
}
