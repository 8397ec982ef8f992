import { randomBytes } from 'node:crypto';
import { basename, resolve } from 'node:path';
import pLimit from 'p-limit';
import type { Dump } from '@/lib/dump/dump';
import { DumpSource } from '@/lib/dump/dump-source';
import { UPLOAD_LIMITS } from '@/lib/dump/limits';
import { narrow } from '@/lib/dump/narrow';
import { readDump, readDumpStream, STANDARD_INPUT } from '@/lib/dump/read-dump';
import { readSample } from '@/lib/dump/sample';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { uploadDumpEndpoint } from '@/lib/model/api/dumps';
import type { Caller } from '@/lib/model/viewer';
import { limitedBody } from './http/input';
import type { Runtime } from './runtime';
import type { SourceOptions } from './settings';

const KEPT_UPLOADS = 8;
const CONCURRENT_UPLOADS = 2;

/** What `--from` names, cut to the namespaces and kinds that the other flags ask for. */
export async function openDump(path: string, options: SourceOptions): Promise<{ name: string; dump: Dump }> {
  const dump = narrow(await readDump(path), {
    namespaces: options.namespace,
    excludeKinds: options.excludeKind,
  });
  return { name: path === STANDARD_INPUT ? 'stdin' : basename(resolve(path)), dump };
}

/** The dumps that a server offers: the one named by `--from`, the sample, and uploads, which live in memory only. */
export class Dumps {
  private readonly uploads: string[] = [];
  private readonly inTurn = pLimit(CONCURRENT_UPLOADS);

  constructor(private readonly runtime: Runtime) {}

  async addFile(path: string): Promise<void> {
    const { name, dump } = await openDump(path, this.runtime.settings);
    this.runtime.clusters.add({ name, mode: 'dump', source: new DumpSource(dump) }).start();
  }

  async addSample(): Promise<void> {
    const source = new DumpSource(await readSample());
    this.runtime.clusters.add({ name: 'sample', mode: 'sample', source }).start();
  }

  async upload(filename: string, request: Request, caller: Caller): Promise<ClusterItem> {
    const { clusters } = this.runtime;
    const body = limitedBody(request, uploadDumpEndpoint);
    const dump = await this.inTurn(() => readDumpStream(filename, body, UPLOAD_LIMITS));
    // The suffix keeps an upload from taking the name of a cluster, or of somebody else's upload.
    const name = `${filename.replace(/[^\w.-]+/g, '-').slice(0, 60)}-${randomBytes(4).toString('hex')}`;
    const cluster = clusters.add({
      name,
      mode: 'dump',
      source: new DumpSource(dump),
      owner: caller.identity?.user,
    });
    this.uploads.push(name);
    for (const oldest of this.uploads.splice(0, this.uploads.length - KEPT_UPLOADS)) clusters.remove(oldest);
    cluster.start();
    await cluster.engine.ready();
    return clusters.item(name, caller);
  }
}
