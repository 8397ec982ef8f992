import { dumpReportOf } from '@/lib/dump/report';
import type { Coverage } from '@/lib/model/source/coverage';
import type { DumpReport } from '@/lib/model/source/dump-report';
import { type Finding, severitySchema } from '@/lib/model/diagnosis/finding';
import { counted, listed } from '@/lib/model/text/sentence';
import { formatAge } from '@/lib/model/text/duration';
import { dumpCaveats, finalCoverage } from './caveats';
import type { Reading } from './reading';

/** What a scan learnt of one cluster. */
export interface Report {
  name: string;
  now: number;
  objectCount: number;
  coverage: Coverage;
  findings: Finding[];
  notes: string[];
  dump?: DumpReport;
}

function deletingNote({ engine: { graph, diagnosis } }: Reading): string[] {
  const count = graph
    .indexed('terminating')
    .filter(({ uid }) => diagnosis.deletionState(uid) === 'deleting').length;
  return count === 0 ? [] : [`Being deleted, and not stuck so far: ${counted(count, 'object')}.`];
}

export function reportOf(reading: Reading): Report {
  const { graph, diagnosis } = reading.engine;
  return {
    name: reading.name,
    now: diagnosis.now(),
    objectCount: graph.objectCount,
    coverage: finalCoverage(reading),
    findings: diagnosis.findings().map(({ finding }) => finding),
    notes: [...dumpCaveats(reading), ...deletingNote(reading)],
    dump: reading.dump && dumpReportOf(reading.dump),
  };
}

/** The report in one sentence. With a gap it never calls the cluster clean. */
export function verdictOn({ name, objectCount, coverage, findings }: Report): string {
  const { namespaces, gaps } = coverage;
  const scope = namespaces ? `${name}, limited to ${listed(namespaces).summary}` : name;
  const read = `${counted(objectCount, 'object')} of ${scope}`;
  if (findings.length === 0) {
    return gaps.length === 0
      ? `No findings in ${read}.`
      : `Inconclusive: nothing stands out in the ${read} that could be read.`;
  }
  const bySeverity = Map.groupBy(findings, ({ severity }) => severity);
  const counts = severitySchema.options.flatMap((severity) => {
    const count = bySeverity.get(severity)?.length;
    return count ? `${count} ${severity}` : [];
  });
  return `${counted(findings.length, 'finding')} (${counts.join(', ')}) in ${read}.`;
}

export function gapWarning({ coverage }: Report): string {
  const kinds = new Set(coverage.gaps.map(({ groupKind }) => groupKind)).size;
  return `The scan is incomplete. Coverage has gaps in ${counted(kinds, 'kind')}, where trouble would go unseen:`;
}

export function whereOf({ objects: [first], namespaceCount }: Finding): string {
  if (first?.namespace === undefined) return '-';
  return namespaceCount > 1 ? `${first.namespace} +${namespaceCount - 1}` : first.namespace;
}

export function ageOf({ since, ageUnknown }: Finding, { now }: Report): string {
  return since === undefined ? '-' : formatAge(now - Date.parse(since), ageUnknown);
}
