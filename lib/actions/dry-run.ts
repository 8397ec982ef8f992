import pLimit from 'p-limit';
import { isApplied, type Write } from '@/lib/model/actions/edit';
import type { GraphView } from '@/lib/graph/view';
import { fields } from '@/lib/kube/connect/json';
import { project } from '@/lib/kube/project/project';
import { factsOf } from '@/lib/model/objects/facts';
import { WEBHOOK_CONFIGURATIONS } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { say, type Sentence } from '@/lib/model/text/sentence';
import type { Identity } from '@/lib/model/access/viewer';
import type { ApiServer } from '@/lib/kube/write/api-server';
import type { Notes } from './assessment';
import { attempt } from './attempt';

const SAMPLE = 20;
/** Once a sample has met a refusal, it says little of the rest, so up to this many are tried. */
const LARGE_SAMPLE = 500;
export const CONCURRENCY = 8;

/** What the API server says to one write's dry run. */
export interface DryRunResult {
  refusal?: Sentence;
  forbidden?: boolean;
  /** The API server failed, and did not judge the write. */
  isLost?: boolean;
  /** False where only the permission could be checked. */
  isDryRun: boolean;
  warnings: Notes;
}

/** All of a few. Of many, one of each kind and namespace first, since permissions and webhooks go by those. */
export function sampleOf(writes: readonly Write[], size = SAMPLE): Write[] {
  const groups = Map.groupBy(writes, ({ target }) => `${target.groupKind} ${target.namespace ?? ''}`);
  const firsts = [...groups.values()].flatMap((group) => group.slice(0, 1));
  return [...new Set([...firsts.slice(0, size), ...writes.slice(0, size)])].slice(0, size);
}

function configurationOf(graph: GraphView, webhook: string | undefined): ObjectRecord | undefined {
  return WEBHOOK_CONFIGURATIONS.flatMap((kind) => graph.ofKind(kind)).find((configuration) =>
    factsOf(configuration, 'webhook-configuration')?.webhooks.some(({ name }) => name === webhook),
  );
}

/** A mutating webhook can put back what a patch removes, and the answer is 200 all the same. */
function isUndone({ target, edit }: Write, body: unknown): boolean {
  if (edit.type === 'delete' || fields(body, 'metadata').uid !== target.uid) return false;
  return !isApplied(project(body, target), edit);
}

async function dryRunOne(
  api: ApiServer,
  graph: GraphView,
  write: Write,
  as: Identity | undefined,
): Promise<DryRunResult> {
  const isDryRun = api.canDryRun(write.target);
  const tried = await attempt(api, write, (aimed) => api.dryRun(aimed, as));
  if (tried.state === 'accepted') {
    const undone =
      isUndone(write, tried.answer.body) &&
      say`The dry run left ${write.target} as it was. A mutating webhook probably undoes this change.`;
    return { isDryRun, warnings: { undone } };
  }
  const configuration = configurationOf(graph, tried.webhook);
  const refusal = configuration ? say`${tried.why} It belongs to ${configuration}.` : tried.why;
  return { isDryRun, refusal, forbidden: tried.forbidden, isLost: tried.state === 'lost', warnings: {} };
}

/** Tries a sample of the writes. By UID. */
export async function dryRunSample(
  api: ApiServer,
  graph: GraphView,
  writes: readonly Write[],
  as: Identity | undefined,
): Promise<Map<string, DryRunResult>> {
  const tryAll = (some: Write[]): Promise<[string, DryRunResult][]> =>
    pLimit(CONCURRENCY).map(some, async (write) => [
      write.target.uid,
      await dryRunOne(api, graph, write, as),
    ]);
  const first = new Map(await tryAll(sampleOf(writes)));
  // An API server that does not answer would only keep the plan waiting.
  const isMixed = first.values().some(({ refusal, isLost }) => refusal && !isLost);
  const more = isMixed ? sampleOf(writes, LARGE_SAMPLE).filter(({ target }) => !first.has(target.uid)) : [];
  return new Map([...first, ...(await tryAll(more))]);
}
