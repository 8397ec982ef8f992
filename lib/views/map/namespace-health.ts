import type { NamespaceHealth } from '@/lib/model/api/views';
import { CLAIM, DAEMON_SET, DEPLOYMENT, JOB, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { healthOf } from '../health';
import { contentsOf, growForest, type Survey, tallyOf } from './forest';

/** Each costs a watch of its whole Pods. */
const MAX_SUSPECTS = 12;
const MAX_WITH_FINDINGS = 40;

/** Where the kinds that are watched whole show that something is amiss. A Job that runs is no such sign. */
function suspects({ diagnosis: { graph }, viewer }: Survey): string[] {
  const amiss = [DEPLOYMENT, STATEFUL_SET, DAEMON_SET, JOB, CLAIM]
    .flatMap((kind) => graph.ofKind(kind))
    .filter((record) => {
      const reading = viewer.sees(record) ? healthOf(graph, record, undefined) : undefined;
      if (typeof reading !== 'object' || reading.past) return false;
      return [JOB, CLAIM].includes(record.groupKind)
        ? reading.state === 'failing'
        : reading.state !== 'healthy';
    });
  return [...new Set(amiss.flatMap(({ namespace }) => namespace ?? []))].sort().slice(0, MAX_SUSPECTS);
}

function withFindings({ diagnosis, viewer }: Survey): string[] {
  const affected = diagnosis.findings().flatMap((diagnosed) => diagnosed.affected.filter(viewer.sees));
  return [...new Set(affected.flatMap(({ namespace }) => namespace ?? []))].slice(0, MAX_WITH_FINDINGS);
}

/** Those that have findings are counted too, with nothing fetched. Of any other namespace nothing is said. */
export function namespaceHealth(survey: Survey, asked: readonly string[]): NamespaceHealth[] {
  const fetched = new Set([...asked, ...suspects(survey)]);
  return [...new Set([...fetched, ...withFindings(survey)])].sort().flatMap((name) => {
    const own = fetched.has(name) ? survey : { ...survey, fetch: undefined };
    const tally = tallyOf(growForest(own, contentsOf(own, name)));
    return tally.objects > 0 ? { name, tally } : [];
  });
}
