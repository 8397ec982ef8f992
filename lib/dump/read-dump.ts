import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import pLimit from 'p-limit';
import { inSlices } from '@/lib/async/steps';
import { isProblem, messageOf, Problem } from '@/lib/model/errors/problem';
import type { Dump } from './dump';
import { DumpBuilder } from './dump-builder';
import { type Bytes, type DumpFile, FileFinder } from './files';
import { Budget, FILE_LIMITS, type Limits } from './limits';
import { Omissions } from './omissions';

export const STANDARD_INPUT = '-';

/** A file's text is on the heap while it is read, so uploads take turns, file by file. */
const oneAtATime = pLimit(1);

async function read(
  name: string,
  limits: Limits,
  find: (finder: FileFinder) => AsyncIterable<DumpFile>,
): Promise<Dump> {
  const [budget, omissions] = [new Budget(limits), new Omissions()];
  const builder = new DumpBuilder(budget, omissions);
  for await (const file of find(new FileFinder(budget, omissions)))
    await oneAtATime(() => inSlices(builder.add(file)));
  return builder.finish(name);
}

async function* filesAt(finder: FileFinder, path: string, isAlone: boolean): AsyncGenerator<DumpFile> {
  try {
    const stats = path === STANDARD_INPUT ? undefined : await stat(path);
    if (!stats) yield* finder.inStream('standard input', process.stdin);
    else if (stats.isDirectory()) yield* finder.inFolder(path, isAlone ? '' : `${basename(resolve(path))}/`);
    else yield* finder.inFile(path, basename(path), stats.size, true);
  } catch (cause) {
    if (isProblem(cause)) throw cause;
    const isAbsent = (cause as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Problem(
      422,
      isAbsent ? `There is no file or folder ${path}.` : `${path} cannot be read: ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** Reads a dump that arrives as bytes. Rejects with a `Problem` that names the file, and the line if there is one. */
export function readDumpStream(name: string, bytes: Bytes, limits = FILE_LIMITS): Promise<Dump> {
  return read(name, limits, (finder) => finder.inStream(name, bytes));
}

/** Reads files, folders and, for `-`, standard input, as one dump. Rejects as `readDumpStream` does. */
export function readDump(from: string | readonly string[], limits = FILE_LIMITS): Promise<Dump> {
  const paths = [from].flat();
  const name = paths.map((path) => (path === STANDARD_INPUT ? 'standard input' : path)).join(' with ');
  return read(name, limits, async function* (finder) {
    for (const path of paths) yield* filesAt(finder, path, paths.length === 1);
  });
}
