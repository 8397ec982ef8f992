import type { Diagnosed, Diagnosis } from '@/lib/diagnosis/diagnosis';
import { type Fate, fateOf } from '@/lib/diagnosis/findings/fate';
import { causeKeysOf, isGraver, membersOf } from '@/lib/diagnosis/findings/members';
import type { ClusterIdentity } from '@/lib/model/actions/audit';
import { isCut } from '@/lib/model/diagnosis/past-finding';
import { type Earlier, type EarlierCluster, readBaseline } from './scan-baseline-file';

type Change = 'new' | 'worse' | 'known';

export interface Comparison {
  /** By the id of each finding of this scan. */
  changes: Map<string, Change>;
  resolved: Earlier[];
  /** This scan does not have them, and nothing shows that they are over. */
  unresolved: (Earlier & { fate: Exclude<Fate, 'resolved'> })[];
  notes: string[];
}

function indexOf(
  findings: readonly Earlier[],
  handlesOf: (finding: Earlier) => Iterable<string>,
): Map<string, Earlier[]> {
  const index = new Map<string, Earlier[]>();
  for (const finding of findings)
    for (const handle of handlesOf(finding)) index.set(handle, [...(index.get(handle) ?? []), finding]);
  return index;
}

/** `strangers` is how many of its objects the earlier findings do not list. */
function changeOf({ finding }: Diagnosed, kin: readonly Earlier[], strangers: number): Change {
  if (kin.length === 0) return 'new';
  const unlisted = kin.reduce((sum, { objectCount, objects }) => sum + objectCount - objects.length, 0);
  const wasSmaller = kin.reduce((sum, { objectCount }) => sum + objectCount, 0) < finding.objectCount;
  const hasGrown = unlisted === 0 ? strangers > 0 : wasSmaller || strangers > unlisted;
  return hasGrown || kin.every(({ severity }) => isGraver(finding.severity, severity)) ? 'worse' : 'known';
}

/** With `isAnother`, the earlier findings were of another cluster, of which this one's objects say nothing. */
function compare(
  earlier: readonly Earlier[],
  diagnosis: Diagnosis,
  isAnother = false,
): Omit<Comparison, 'notes'> {
  const byMember = indexOf(earlier, (finding) => membersOf(finding, finding.objects));
  const byCause = indexOf(earlier.filter(isCut), causeKeysOf);
  const departed = new Set(earlier);
  const changes = new Map<string, Change>();
  for (const found of diagnosis.findings()) {
    const sharing = Array.from(
      membersOf(found.finding, found.affected),
      (member) => byMember.get(member) ?? [],
    );
    const kin = new Set(
      [...sharing, ...causeKeysOf(found.finding).map((key) => byCause.get(key) ?? [])].flat(),
    );
    for (const one of kin) departed.delete(one);
    changes.set(
      found.finding.id,
      changeOf(found, [...kin], sharing.filter(({ length }) => length === 0).length),
    );
  }
  const comparison: Omit<Comparison, 'notes'> = { changes, resolved: [], unresolved: [] };
  for (const finding of departed) {
    const fate = isAnother ? 'unseen' : fateOf(diagnosis.context, finding);
    if (fate === 'resolved') comparison.resolved.push(finding);
    else comparison.unresolved.push({ ...finding, fate });
  }
  return comparison;
}

/** An earlier scan, to which each cluster of this one is compared. */
export class Baseline {
  private readonly clusters: EarlierCluster[];
  private readonly compared = new Set<EarlierCluster>();

  /** Throws a `Problem` if the file is not a scan. */
  constructor(
    file: string,
    private readonly clustersScanned: number,
  ) {
    this.clusters = readBaseline(file);
  }

  compare({ name, uid }: ClusterIdentity, diagnosis: Diagnosis): Comparison {
    const { clusters } = this;
    const byUid = clusters.filter((one) => uid !== undefined && one.uid === uid);
    const same = (byUid.length > 0 ? byUid : clusters).find((one) => one.name === name) ?? byUid[0];
    // A dump is named after its file, and CI often names a cluster after the run.
    const earlier = same ?? (clusters.length === 1 && this.clustersScanned === 1 ? clusters[0] : undefined);
    if (!earlier) return { ...compare([], diagnosis), notes: [`The baseline does not have ${name}.`] };
    this.compared.add(earlier);
    const isAnother = uid !== undefined && earlier.uid !== undefined && earlier.uid !== uid;
    const notes = isAnother
      ? [
          `The baseline is of another cluster (${earlier.name}, by the UID of kube-system), so nothing counts as resolved.`,
        ]
      : [];
    return { ...compare(earlier.findings, diagnosis, isAnother), notes };
  }

  /** The names of its clusters that nothing has been compared to. */
  uncompared(): string[] {
    return this.clusters.filter((one) => !this.compared.has(one)).map(({ name }) => name);
  }
}
