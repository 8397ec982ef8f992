import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { type Fetch, fetcher } from '@/lib/graph/fetched';
import { resolveReference } from '@/lib/graph/references';
import type { GraphView } from '@/lib/graph/view';
import type { Viewer } from '@/lib/model/access/viewer';
import type { FindingType } from '@/lib/model/diagnosis/finding';
import { type Health, sumOf, type Tally } from '@/lib/model/diagnosis/health';
import type { ObjectRecord, OwnerReference } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { counted } from '@/lib/model/text/sentence';
import { healthOf } from '../health';

/** A longer chain goes on as a tree of its own. */
const MAX_DEPTH = 16;

/** What a map is drawn from. */
export interface Survey {
  diagnosis: Diagnosis;
  viewer: Viewer;
  /** Without it, the health that no watch brings is not known. */
  fetch?: Fetch;
}

/** Health is fetched on demand, and only of the present. */
export function surveyOf(diagnosis: Diagnosis, viewer: Viewer): Survey {
  return { diagnosis, viewer, fetch: diagnosis.past ? undefined : fetcher(diagnosis.context) };
}

/** An object with all that hangs from it. */
export interface Branch {
  record: ObjectRecord;
  /** Its valid references to the others in the forest, its controller's first. */
  references: OwnerReference[];
  parent?: Branch;
  depth: number;
  children: Branch[];
  health?: Health;
  healthUnknown?: boolean;
  finding?: FindingType;
  /** A failure starts here. */
  isFailing?: boolean;
  /** In the past: its owners, finalizers or deletion state are different now. */
  hasChanged?: boolean;
  tally: Tally;
}

function validReferences(graph: GraphView, record: ObjectRecord): OwnerReference[] {
  return record.owners
    .filter((reference) => resolveReference(graph, record, reference).state === 'valid')
    .sort((a, b) => Number(b.controller) - Number(a.controller));
}

/** These records, and in turn all that `next` finds from them, as far as it may be seen. */
function closure(
  { viewer }: Survey,
  records: Iterable<ObjectRecord>,
  next: (record: ObjectRecord) => ObjectRecord[],
): ObjectRecord[] {
  const found = new Set(records);
  for (const record of found) for (const other of next(record)) if (viewer.sees(other)) found.add(other);
  return [...found];
}

export function withDependents(survey: Survey, records: Iterable<ObjectRecord>): ObjectRecord[] {
  const { graph } = survey.diagnosis;
  return closure(survey, records, ({ uid }) =>
    graph.dependents(uid).filter((other) => validReferences(graph, other).some((one) => one.uid === uid)),
  );
}

/** With the cluster-scoped owners above them, so that the trees are whole. */
export function contentsOf(survey: Survey, namespace: string): ObjectRecord[] {
  const { graph } = survey.diagnosis;
  return closure(survey, graph.inNamespace(namespace).filter(survey.viewer.sees), (record) =>
    validReferences(graph, record).flatMap(({ uid }) => graph.object(uid) ?? []),
  );
}

/** The worse of its own health and that of what is under it. */
export function rolledUp(own: Health | undefined, below: Tally): Health | undefined {
  const state = below.failing > 0 ? 'failing' : 'progressing';
  if (below[state] === 0 || own?.state === state || own?.state === 'failing') return own;
  const count = below[state];
  const summary = `${counted(count, 'object')} under it ${count === 1 ? 'is' : 'are'} ${state}.`;
  return {
    state,
    label: own?.state === 'progressing' ? own.label : `${count} ${state}`,
    summary: own ? `${own.summary} ${summary}` : summary,
    inherited: true,
  };
}

function assess({ diagnosis, fetch }: Survey, branch: Branch): void {
  // Status is not recorded, and that of today would be taken for that of then.
  const reading = diagnosis.past ? undefined : healthOf(diagnosis.graph, branch.record, fetch);
  const own = reading === 'unknown' ? undefined : reading;
  const below = sumOf(branch.children.map(({ tally }) => tally));
  branch.health = rolledUp(own, below);
  branch.healthUnknown = (reading === 'unknown' && !branch.health) || undefined;
  branch.finding = diagnosis.findingsOf(branch.record.uid)[0]?.finding.type;
  branch.hasChanged = diagnosis.since?.get(branch.record.uid) === 'changed';
  branch.isFailing = own?.state === 'failing' && !own.past && below.failing === 0;
  const isProgressing = own?.state === 'progressing' && below.failing + below.progressing === 0;
  branch.tally = {
    objects: below.objects + 1,
    failing: below.failing + Number(branch.isFailing),
    progressing: below.progressing + Number(isProgressing),
    flagged: below.flagged + Number(branch.finding !== undefined),
    unknown: below.unknown + Number(reading === 'unknown'),
  };
}

/** A branch for each record, every parent before its children. One with several owners hangs from its controller. */
export function growForest(survey: Survey, records: readonly ObjectRecord[]): Branch[] {
  const uids = new Set(records.map(({ uid }) => uid));
  const nothing = sumOf([]);
  const branches = records.toSorted(compareRefs).map((record): Branch => {
    const references = validReferences(survey.diagnosis.graph, record).filter(({ uid }) => uids.has(uid));
    return { record, references, depth: 0, children: [], tally: nothing };
  });
  const byOwner = Map.groupBy(branches, ({ references }) => references[0]?.uid);
  const placed = new Set<Branch>();
  // What no root leads to is in a cycle, and is entered at its first.
  for (const root of [...(byOwner.get(undefined) ?? []), ...branches]) {
    if (placed.has(root)) continue;
    const tree = [root];
    placed.add(root);
    for (const parent of tree) {
      for (const child of byOwner.get(parent.record.uid) ?? []) {
        if (placed.has(child)) continue;
        placed.add(child);
        tree.push(child);
        if (parent.depth === MAX_DEPTH) continue;
        [child.parent, child.depth] = [parent, parent.depth + 1];
        parent.children.push(child);
      }
    }
  }
  const ordered = [...placed];
  for (const branch of ordered.toReversed()) assess(survey, branch);
  return ordered;
}

export function tallyOf(forest: readonly Branch[]): Tally {
  return sumOf(forest.flatMap(({ parent, tally }) => (parent ? [] : tally)));
}
