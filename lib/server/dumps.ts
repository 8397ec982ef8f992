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
import { accountOf, type Caller } from '@/lib/model/access/viewer';
import { limitedBody } from './http/input';
import type { Clusters } from './clusters';
import type { SourceOptions } from './settings';

const KEPT_OF_ONE_USER = 4;
const KEPT_IN_ALL = 16;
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
  private uploads: { name: string; owner?: string }[] = [];
  private readonly inTurn = pLimit(CONCURRENT_UPLOADS);

  constructor(
    private readonly clusters: Clusters,
    private readonly options: SourceOptions,
  ) {}

  async addFile(path: string): Promise<void> {
    const { name, dump } = await openDump(path, this.options);
    this.clusters.add({ name, mode: 'dump', source: new DumpSource(dump) }).start();
  }

  async addSample(): Promise<void> {
    const source = new DumpSource(await readSample());
    this.clusters.add({ name: 'sample', mode: 'sample', source }).start();
  }

  async upload(filename: string, request: Request, caller: Caller): Promise<ClusterItem> {
    const { clusters } = this;
    const body = limitedBody(request, uploadDumpEndpoint);
    const dump = await this.inTurn(() => readDumpStream(filename, body, UPLOAD_LIMITS));
    // The suffix keeps an upload from taking the name of a cluster, or of somebody else's upload.
    const name = `${filename.replace(/[^\w.-]+/g, '-').slice(0, 60)}-${randomBytes(4).toString('hex')}`;
    const owner = accountOf(caller);
    const cluster = clusters.add({ name, mode: 'dump', source: new DumpSource(dump), owner });
    this.uploads.push({ name, owner });
    this.dropOldest(
      this.uploads.filter((upload) => upload.owner === owner),
      KEPT_OF_ONE_USER,
    );
    this.dropOldest(this.uploads, KEPT_IN_ALL);
    cluster.start();
    await cluster.engine.ready();
    return clusters.item(name, caller);
  }

  private dropOldest(among: { name: string }[], kept: number): void {
    const dropped = among.slice(0, -kept);
    for (const { name } of dropped) this.clusters.remove(name);
    this.uploads = this.uploads.filter((upload) => !dropped.includes(upload));
  }
}
