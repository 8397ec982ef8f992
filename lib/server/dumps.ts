import { randomBytes } from 'node:crypto';
import { basename, resolve } from 'node:path';
import pLimit from 'p-limit';
import type { Dump } from '@/lib/dump/dump';
import { DumpSource } from '@/lib/dump/dump-source';
import { UPLOAD_LIMITS } from '@/lib/dump/limits';
import { narrow } from '@/lib/dump/narrow';
import { readDump, readDumpStream, STANDARD_INPUT } from '@/lib/dump/read-dump';
import { dumpReportOf } from '@/lib/dump/report';
import { readSample } from '@/lib/dump/sample';
import { declared } from '@/lib/dump/whole';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { uploadDumpEndpoint } from '@/lib/model/api/dumps';
import type { QueryOf } from '@/lib/model/api/endpoint';
import { accountOf, type Caller } from '@/lib/model/access/viewer';
import { Problem } from '@/lib/model/errors/problem';
import { limitedBody } from './http/input';
import type { Clusters } from './clusters';
import type { OpenCluster } from './open-cluster';
import type { SourceOptions } from './settings';

const KEPT_OF_ONE_USER = 4;
const KEPT_IN_ALL = 16;
const CONCURRENT_UPLOADS = 2;

/** A dump as it was read, before anything was declared of it. */
interface Offered {
  name: string;
  dump: Dump;
  owner?: string;
}

/** What `--from` names, cut to the namespaces and kinds that the other flags ask for. */
export async function openDump(paths: string[], options: SourceOptions): Promise<Offered> {
  const dump = narrow(await readDump(paths), {
    namespaces: options.namespace,
    excludeKinds: options.excludeKind,
  });
  const [first = '', ...others] = paths.map((path) =>
    path === STANDARD_INPUT ? 'stdin' : basename(resolve(path)),
  );
  return { name: others.length > 0 ? `${first}-and-${others.length}-more` : first, dump };
}

function isTooMuch(uploads: readonly Offered[]): boolean {
  const weight = uploads.reduce((sum, { dump }) => sum + (dump.weight ?? 0), 0);
  return uploads.length > KEPT_IN_ALL || weight > UPLOAD_LIMITS.keptBytes;
}

/** The dumps that a server offers: the one named by `--from`, the sample, and uploads, which live in memory only. */
export class Dumps {
  private file?: Offered;
  /** Oldest first. */
  private uploads: Offered[] = [];
  private readonly inTurn = pLimit(CONCURRENT_UPLOADS);

  constructor(
    private readonly clusters: Clusters,
    private readonly options: SourceOptions,
  ) {}

  async addFile(paths: string[]): Promise<void> {
    this.file = await openDump(paths, this.options);
    this.add(this.file, this.options.whole).start();
  }

  async addSample(): Promise<void> {
    const source = new DumpSource(await readSample());
    this.clusters.add({ name: 'sample', mode: 'sample', source }).start();
  }

  async upload(
    { filename, whole }: QueryOf<typeof uploadDumpEndpoint>,
    request: Request,
    caller: Caller,
  ): Promise<ClusterItem> {
    const body = limitedBody(request, uploadDumpEndpoint);
    const dump = await this.inTurn(() => readDumpStream(filename, body, UPLOAD_LIMITS));
    // The suffix keeps an upload from taking the name of a cluster, or of somebody else's upload.
    const name = `${filename.replace(/[^\w.-]+/g, '-').slice(0, 60)}-${randomBytes(4).toString('hex')}`;
    const upload = { name, dump, owner: accountOf(caller) };
    const cluster = this.add(upload, whole);
    this.uploads.push(upload);
    this.drop(this.uploads.filter(({ owner }) => owner === upload.owner).slice(0, -KEPT_OF_ONE_USER));
    while (isTooMuch(this.uploads)) this.drop(this.uploads.slice(0, 1));
    return this.diagnosed(cluster, caller);
  }

  /** Opens the dump anew under its name, since every answer rests on what it is taken to hold. */
  declare(name: string, isWhole: boolean, caller: Caller): Promise<ClusterItem> {
    const offered = [this.file, ...this.uploads].find((one) => one?.name === name);
    if (!offered?.dump.ifWhole)
      throw new Problem(409, `Ownerscope knows what it has seen of ${name}, so that cannot be declared.`);
    return this.diagnosed(this.add(offered, isWhole), caller);
  }

  private add({ name, dump, owner }: Offered, isWhole?: boolean): OpenCluster {
    const source = new DumpSource(declared(dump, isWhole));
    return this.clusters.add({ name, mode: 'dump', source, owner, report: dumpReportOf(source.dump) });
  }

  private async diagnosed(cluster: OpenCluster, caller: Caller): Promise<ClusterItem> {
    cluster.start();
    await cluster.engine.ready();
    return this.clusters.item(cluster.name, caller);
  }

  private drop(dropped: readonly Offered[]): void {
    for (const { name } of dropped) this.clusters.remove(name);
    this.uploads = this.uploads.filter((upload) => !dropped.includes(upload));
  }
}
