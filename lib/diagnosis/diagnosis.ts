import type { HolderGroup } from '@/lib/graph/holder-groups';
import type { Overlay } from '@/lib/graph/overlay';
import type { GraphStore } from '@/lib/graph/store';
import { GraphView } from '@/lib/graph/view';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Sentence } from '@/lib/model/text/sentence';
import type { Want } from '@/lib/model/source/source';
import type { Steps } from '@/lib/async/steps';
import type { Judgement, Verdict } from '@/lib/model/controllers/verdict';
import type { DiagnosisSettings } from '@/lib/model/diagnosis/config';
import type { Context } from '@/lib/graph/context';
import { detailOf } from './detail/detail';
import { allFindings, type Diagnosed } from './findings/findings';
import { LastSeenFindings } from './findings/last-seen';
import { type Loss, lossOf } from './findings/losses';
import { orphanCauses } from './findings/orphans';
import { keepIds, withId } from './findings/stable-ids';
import { stuckByCause, stuckDeletions } from './findings/stuck';
import { Memos } from '@/lib/graph/memos';
import { judgeGroup } from '@/lib/controllers/judge';
import { exceptionsIn } from './holders';
import { blockerOf } from './waits/blocker';
import { judgeUnlessStalled } from './waits/stalled';
import { lasting, lastingSteps } from './waits/trace';
import type { Wait } from '@/lib/rules/wait';
import { waitsOf } from './waits/waits';
import type { Past, Since } from '@/lib/model/history/past';

export type { Diagnosed, Wait };

const IDS = 'finding-ids';
const FINDINGS = 'findings';

/**
 * The answers about one graph. It does no I/O: what it lacks, it lists in `wants`. Every answer is worked out when it
 * is asked for, from whatever changed since it was last asked for, and is shared: never change one.
 */
export class Diagnosis {
  /** Reads through it count as dependencies inside `observe`. */
  readonly graph: GraphView;
  private readonly memos: Memos;
  readonly context: Context;
  /** Present if this is the graph as it was. */
  readonly past?: Past;
  /** In the past, by UID: what has become of the objects that are not as they were. */
  readonly since?: ReadonlyMap<string, Since>;
  private readonly lastSeen = new LastSeenFindings();
  private lastFindings: Diagnosed[] = [];

  constructor(
    store: GraphStore,
    /** What rehearsals have changed. */
    rehearsed: Overlay,
    { stuckAfter, config = {}, keepsLastSeen, isUndated }: DiagnosisSettings,
  ) {
    const memos = new Memos(store.now);
    this.memos = memos;
    this.graph = new GraphView(store, rehearsed, memos);
    this.context = {
      graph: this.graph,
      memos,
      config,
      stuckAfter,
      keepsLastSeen,
      isUndated,
      passed: (moment) => memos.passed(moment),
    };
    memos.pin(FINDINGS);
    for (const source of [store, rehearsed]) source.subscribe((topic) => memos.invalidate(topic));
  }

  now(): number {
    return this.graph.now();
  }

  /** Worst first. */
  findings(): readonly Diagnosed[] {
    return this.memos.get(FINDINGS, '', () => {
      this.memos.read(IDS);
      const { context, lastFindings } = this;
      const found = keepIds(lastFindings, allFindings(context));
      return (this.lastFindings = context.keepsLastSeen
        ? this.lastSeen.merge(context, lastFindings, found)
        : found);
    });
  }

  /** Makes each finding's id afresh from its causes, and no longer from what it was before. */
  forgetIds(): void {
    this.lastFindings = [];
    this.memos.invalidate(IDS);
  }

  /** Gives findings the ids under which they are on record, so that restarts and replicas agree. */
  adoptIds(recordedById: ReadonlyMap<string, string>): void {
    this.lastFindings = this.findings().map((found) => withId(found, recordedById.get(found.finding.id)));
    this.memos.invalidate(IDS);
  }

  /** Does most of the work of `findings` in steps, for a caller that must not be busy for long. */
  *prepare(): Steps {
    if (this.memos.isFresh(FINDINGS, '')) return;
    for (const list of [lasting, orphanCauses]) yield* list.prepare(this.context);
    for (const stage of [lastingSteps, stuckByCause, stuckDeletions]) {
      this.memos.get(stage, '', () => void stage(this.context));
      yield;
      // An event has undone it. In a storm every later stage would be wasted too.
      if (!this.memos.isFresh(stage, '')) return;
    }
  }

  /** The findings that an object is affected by. */
  findingsOf(uid: string): readonly Diagnosed[] {
    const byUid = this.memos.get('findings-by-uid', '', () => {
      const index = new Map<string, readonly Diagnosed[]>();
      for (const diagnosed of this.findings()) {
        const alone = [diagnosed];
        for (const object of diagnosed.affected)
          index.set(object.uid, index.get(object.uid)?.concat(alone) ?? alone);
      }
      return index;
    });
    return byUid.get(uid) ?? [];
  }

  detail(uid: string): Detail | undefined {
    return this.memos.get('detail', uid, () => {
      const record = this.graph.object(uid);
      return record && detailOf(this.context, record, this.findingsOf(uid));
    });
  }

  deletionState(uid: string): 'deleting' | 'stuck' | undefined {
    const record = this.graph.object(uid);
    if (!record || !isTerminating(record)) return undefined;
    return lastingSteps(this.context).get(uid)?.stuck ? 'stuck' : 'deleting';
  }

  judge(record: ObjectRecord, finalizer: string): Judgement {
    return judgeUnlessStalled(this.context, record, finalizer);
  }

  judgeGroup(group: HolderGroup): Judgement {
    return judgeGroup(this.context, group);
  }

  /** By UID: the holders of a group, given by its key, whose own verdict is another. */
  exceptionsIn(key: string): Readonly<Record<string, Verdict>> {
    return exceptionsIn(this.context, key);
  }

  /** The direct waits of a terminating object, or of one that should be terminating and is not. */
  waits({ uid }: ObjectRecord): readonly Wait[] {
    return waitsOf(this.context, uid);
  }

  /** For a guarding finalizer whose real blocker still exists: the right fix. */
  blockerOf(record: ObjectRecord, finalizer: string): Sentence | undefined {
    return blockerOf(this.context, record, finalizer);
  }

  /** What an update stripped and nobody has put back. */
  loss(uid: string): Loss | undefined {
    return lossOf(this.context, uid);
  }

  /** `read` gives the very same value until what `compute` makes of the graph and the diagnosis really changes. */
  observe<Value>(compute: () => Value): { read(): Value; dispose(): void } {
    const family = {};
    this.memos.pin(family);
    return { read: () => this.memos.get(family, '', compute), dispose: () => this.memos.forget(family) };
  }

  wants(): readonly Want[] {
    return this.memos.wants();
  }

  /** The earliest moment at which an answer can change with no event; `Infinity` if none can. */
  nextChangeAt(): number {
    return this.memos.nextChangeAt();
  }
}
