import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import type { Dump } from './dump';
import { writeOwnFormat } from './own-format';

/** A file that is already there is replaced only once the new one is whole. */
export async function saveDump(dump: Dump, path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe is written to, never replaced.
  const draft = existing && !existing.isFile() ? undefined : `${path}.${process.pid}.part`;
  try {
    const packing = path.endsWith('.gz') ? createGzip() : new PassThrough();
    await pipeline(writeOwnFormat(dump), packing, createWriteStream(draft ?? path, { mode: 0o600 }));
    if (draft) await rename(draft, path);
  } catch (cause) {
    if (draft) await rm(draft, { force: true }).catch(() => undefined);
    throw new Problem(500, `${path} cannot be written: ${messageOf(cause)}`, { cause });
  }
}
