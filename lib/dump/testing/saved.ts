import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { ZipFile } from 'yazl';
import { Cluster } from '@/lib/cluster/cluster';
import type { Dump } from '../dump';
import { DumpSource } from '../dump-source';
import { FILE_LIMITS } from '../limits';
import { readDump, readDumpStream } from '../read-dump';

type Files = Record<string, string | Buffer>;

const CREATED = '2026-03-01T09:00:00Z';

/** `object('apps/v1 Deployment', 'shop/web')`; its UID is made of its kind and name. */
export function object(type: string, place: string, metadata = {}, fields = {}) {
  const [apiVersion, kind] = type.split(' ');
  const [name, namespace] = place.split('/').reverse();
  const identity = {
    name,
    namespace,
    uid: `uid-${kind}-${place}`,
    resourceVersion: '7',
    creationTimestamp: CREATED,
  };
  return JSON.parse(JSON.stringify({ apiVersion, kind, metadata: { ...identity, ...metadata }, ...fields }));
}

export function list(items: unknown[], kind = 'List', apiVersion = 'v1') {
  return { apiVersion, items, kind, metadata: { resourceVersion: '' } };
}

export function json(value: unknown) {
  return `${JSON.stringify(value, null, 4)}\n`;
}

/** Kubernetes renews this every few seconds, so it dates a dump. */
export function heartbeat(renewTime: string) {
  const spec = { holderIdentity: 'control-plane', leaseDurationSeconds: 15, renewTime };
  return object('coordination.k8s.io/v1 Lease', 'kube-system/kube-controller-manager', {}, { spec });
}

/** Diagnosed under the default `--stuck-after`. */
export async function opened(dump: Dump | Promise<Dump>) {
  const cluster = new Cluster(new DumpSource(await dump), { stuckAfter: 300_000 });
  cluster.start();
  await cluster.ready();
  cluster.stop();
  return cluster;
}

export async function findingsIn(dump: Dump | Promise<Dump>) {
  return (await opened(dump)).diagnosis.findings().map(({ finding }) => finding);
}

export function tar(files: Files) {
  const archive = pack();
  for (const [name, content] of Object.entries(files)) archive.entry({ name }, content);
  archive.finalize();
  return buffer(archive);
}

export function zip(files: Files) {
  const archive = new ZipFile();
  for (const [name, content] of Object.entries(files)) archive.addBuffer(Buffer.from(content), name);
  archive.end();
  return buffer(archive.outputStream);
}

export function readFile(content: string | Buffer, limits = {}, name = 'saved') {
  return readDumpStream(name, Readable.from([Buffer.from(content)]), { ...FILE_LIMITS, ...limits });
}

export async function readFolder(files: Files, limits = {}) {
  const root = mkdtempSync(join(tmpdir(), 'ownerscope-dump-'));
  try {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
    return await readDump(root, { ...FILE_LIMITS, ...limits });
  } finally {
    rmSync(root, { recursive: true });
  }
}
