import { Problem } from '@/lib/model/errors/problem';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { counted } from '@/lib/model/text/sentence';
import { dumpCaveats, finalCoverage } from './caveats';
import { kindsNamed, type Wanted } from './find-object';
import { type Reading, readOne, type ReadOptions } from './reading';
import { tell } from './terminal';

/** For a command in which `-n` says where an object is, and not what to read. */
export function namespaceOf(options: ReadOptions): string | undefined {
  const [namespace, ...more] = options.namespace ?? [];
  if (more.length > 0) throw new Problem(400, 'An object is in one namespace. Give -n once.');
  return namespace;
}

/** The whole cluster or, for someone who may not list it, the namespace that the object is in. */
export async function readAround({ type, name, namespace }: Wanted, options: ReadOptions): Promise<Reading> {
  const whole = await readOne({ ...options, namespace: undefined });
  const { graph } = whole.engine;
  const groupKinds = kindsNamed(graph, type).map(({ groupKind }) => groupKind);
  const isRefused = groupKinds.some((groupKind) => graph.coverage(groupKind)?.state === 'forbidden');
  const own = groupKinds.includes(NAMESPACE) ? name : (namespace ?? whole.defaultNamespace);
  if (!isRefused || whole.dump || own === undefined) return whole;
  whole[Symbol.dispose]();
  return readOne({ ...options, namespace: [own] });
}

/** Says on standard error why an answer about one object may not be all. */
export function tellCaveats(reading: Reading): void {
  for (const caveat of dumpCaveats(reading)) tell(caveat);
  const unseen = new Set(finalCoverage(reading).gaps.map(({ groupKind }) => groupKind)).size;
  if (unseen > 0) {
    tell(
      `Coverage has gaps in ${counted(unseen, 'kind')}, so this may not be all. \`ownerscope scan\` lists them.`,
    );
  }
}
