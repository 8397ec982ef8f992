import pLimit from 'p-limit';
import { isApplied, type Write } from '@/lib/forecast/edit';
import type { GraphView } from '@/lib/graph/view';
import { fields } from '@/lib/kube/json';
import { project } from '@/lib/kube/project';
import { factsOf } from '@/lib/model/facts';
import { WEBHOOK_CONFIGURATIONS } from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import { say, type Sentence } from '@/lib/model/sentence';
import type { Identity } from '@/lib/model/viewer';
import type { ApiServer } from './api-server';
import type { Remarks } from './assessment';
import { attempt } from './attempt';

const SAMPLE = 20;
export const CONCURRENCY = 8;

/** What the API server says to one write's dry run. */
export interface Trial {
  refusal?: Sentence;
  forbidden?: boolean;
  /** False where only the permission could be checked. */
  isDryRun: boolean;
  warnings: Remarks;
}

/** All of a few. Of many, one of each kind and namespace first, since permissions and webhooks go by those. */
export function sampleOf(writes: readonly Write[]): Write[] {
  const groups = Map.groupBy(writes, ({ target }) => `${target.groupKind} ${target.namespace ?? ''}`);
  const firsts = [...groups.values()].flatMap((group) => group.slice(0, 1));
  return [...new Set([...firsts.slice(0, SAMPLE), ...writes.slice(0, SAMPLE)])].slice(0, SAMPLE);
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

async function tryOut(
  api: ApiServer,
  graph: GraphView,
  write: Write,
  as: Identity | undefined,
): Promise<Trial> {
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
  return { isDryRun, refusal, forbidden: tried.forbidden, warnings: {} };
}

/** By UID. */
export async function preflight(
  api: ApiServer,
  graph: GraphView,
  writes: readonly Write[],
  as: Identity | undefined,
): Promise<Map<string, Trial>> {
  const trials = await pLimit(CONCURRENCY).map(writes, async (write) => {
    return [write.target.uid, await tryOut(api, graph, write, as)] as const;
  });
  return new Map(trials);
}
