import { dumpReportOf } from '@/lib/dump/report';
import { clusterUidIn } from '@/lib/graph/cluster-uid';
import type { Coverage } from '@/lib/model/source/coverage';
import type { DumpReport } from '@/lib/model/source/dump-report';
import { type Finding, severitySchema } from '@/lib/model/diagnosis/finding';
import { counted, listed } from '@/lib/model/text/sentence';
import { formatAge } from '@/lib/model/text/duration';
import { dumpCaveats, finalCoverage } from './caveats';
import type { Reading } from './reading';
import type { Baseline, Comparison } from './scan-baseline';

/** What a scan learnt of one cluster. */
export interface Report {
  name: string;
  /** Of `kube-system`, if that was read. */
  uid?: string;
  now: number;
  objectCount: number;
  coverage: Coverage;
  findings: Finding[];
  notes: string[];
  dump?: DumpReport;
  sinceBaseline?: Comparison;
}

function deletingNote({ engine: { graph, diagnosis } }: Reading): string[] {
  const count = graph
    .indexed('terminating')
    .filter(({ uid }) => diagnosis.deletionState(uid) === 'deleting').length;
  return count === 0 ? [] : [`Being deleted, and not stuck so far: ${counted(count, 'object')}.`];
}

export function reportOf(reading: Reading, baseline?: Baseline): Report {
  const {
    name,
    engine: { graph, diagnosis },
  } = reading;
  const uid = clusterUidIn(graph);
  return {
    name,
    uid,
    now: diagnosis.now(),
    objectCount: graph.objectCount,
    coverage: finalCoverage(reading),
    findings: diagnosis.findings().map(({ finding }) => finding),
    notes: [...dumpCaveats(reading), ...deletingNote(reading)],
    dump: reading.dump && dumpReportOf(reading.dump),
    sinceBaseline: baseline?.compare({ name, uid }, diagnosis),
  };
}

/** Those that count: with a baseline, only what it did not have. */
export function reportedIn({ findings, sinceBaseline }: Report): Finding[] {
  return findings.filter(({ id }) => sinceBaseline?.changes.get(id) !== 'known');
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

export function baselineVerdict({ changes, resolved, unresolved }: Comparison): string {
  const countOf = (wanted: string): number => [...changes.values()].filter((one) => one === wanted).length;
  const open = unresolved.length > 0 ? `, ${unresolved.length} not known to be resolved` : '';
  return `Since the baseline: ${countOf('new')} new, ${countOf('worse')} worse, ${countOf('known')} known, ${resolved.length} resolved${open}.`;
}

export function whereOf({
  objects: [first],
  namespaceCount,
}: Pick<Finding, 'objects' | 'namespaceCount'>): string {
  if (first?.namespace === undefined) return '-';
  return namespaceCount > 1 ? `${first.namespace} +${namespaceCount - 1}` : first.namespace;
}

export function ageOf({ since, ageUnknown }: Finding, { now }: Report): string {
  return since === undefined ? '-' : formatAge(now - Date.parse(since), ageUnknown);
}
