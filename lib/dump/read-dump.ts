import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fields } from '@/lib/kube/connect/json';
import { INCIDENT_FORMAT } from '@/lib/model/history/incident';
import { API_SERVICE, CRD } from '@/lib/model/objects/kinds';
import { isProblem, messageOf, Problem } from '@/lib/model/errors/problem';
import { documentsIn } from './documents';
import type { Dump } from './dump';
import { type Bytes, type DumpFile, FileFinder } from './files';
import { Inventory } from './inventory';
import { FILE_LIMITS, type Limits } from './limits';
import { coverageOf } from './listed-coverage';
import { isOwnFormat, parseOwnFormat } from './own-format';
import { discoveryOf } from './served-kinds';

export const STANDARD_INPUT = '-';

function whyEmpty(name: string, { lacking }: Inventory): Problem {
  const why = lacking.uid
    ? 'has only objects without a UID, such as manifests that were never applied'
    : lacking.kind
      ? 'has only objects that do not say what kind they are'
      : 'has no Kubernetes objects';
  return new Problem(
    422,
    `${name} ${why}. Save the output of \`kubectl get … -o json\`, or of \`ownerscope dump\`.`,
  );
}

function dumpOf({ records, listings, definedKinds, resourceLists, signals, newestTime }: Inventory): Dump {
  const hasRegistry = [API_SERVICE, CRD].every((kind) =>
    listings.some(({ namespaces }) => namespaces.has(kind)),
  );
  const discovery = discoveryOf({ records, definedKinds, resourceLists, hasRegistry });
  const coverage = coverageOf(discovery.kinds, listings, records);
  return {
    capturedAt: newestTime,
    isTimeInferred: true,
    discovery,
    coverage,
    records,
    probes: [],
    holds: signals.holdsOf(records, newestTime),
    history: [],
  };
}

async function read(name: string, files: AsyncIterable<DumpFile>, limits: Limits): Promise<Dump> {
  const inventory = new Inventory();
  const own: { path: string; dump: Dump }[] = [];
  for await (const file of files) {
    const { path } = file;
    const documents = documentsIn(file, limits);
    if (file.isNamed && fields(documents[0]).format === INCIDENT_FORMAT) {
      throw new Problem(422, `${path} is an incident, not a dump. Import it on the Incidents page.`);
    }
    own.push(
      ...documents.filter(isOwnFormat).map((document) => ({ path, dump: parseOwnFormat(document, path) })),
    );
    inventory.addFile(path, documents);
    // A server goes on answering between the files of an upload.
    await setImmediate();
  }
  const hasOthers = inventory.records.length > 0;
  const [first, second] = own;
  if (first && (second || hasOthers)) {
    const beside = second ? second.path : 'other saved objects';
    throw new Problem(
      422,
      `${name} holds ${first.path} and ${beside}, which are separate dumps. Open one of them.`,
    );
  }
  if (first) return first.dump;
  if (!hasOthers) throw whyEmpty(name, inventory);
  return dumpOf(inventory);
}

/** Reads a dump that arrives as bytes. Rejects with a `Problem` that names the file, and the line if there is one. */
export function readDumpStream(name: string, bytes: Bytes, limits = FILE_LIMITS): Promise<Dump> {
  return read(name, new FileFinder(limits).inStream(name, bytes), limits);
}

/** Reads a file, a folder or, for `-`, standard input. Rejects as `readDumpStream` does. */
export async function readDump(path: string, limits = FILE_LIMITS): Promise<Dump> {
  if (path === STANDARD_INPUT) return readDumpStream('standard input', process.stdin, limits);
  try {
    const stats = await stat(path);
    const finder = new FileFinder(limits);
    const files = stats.isDirectory()
      ? finder.inFolder(path)
      : finder.inFile(path, basename(path), stats.size, true);
    return await read(path, files, limits);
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
