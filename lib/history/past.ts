import { detailOfPast } from '@/lib/diagnosis/detail/past';
import { type Diagnosed, Diagnosis, type Wait } from '@/lib/diagnosis/diagnosis';
import { GraphStore } from '@/lib/graph/store';
import type { Judgement } from '@/lib/model/controllers/verdict';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Past, Since } from '@/lib/model/history/past';
import { finalizersOf, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import type { Undone } from './undo';

/** No kind is live in it, so nothing is called missing that was merely not recorded. */
function storeAt(moment: number, { discovery }: GraphStore): GraphStore {
  const store = new GraphStore(() => moment);
  store.setDiscovery({ ...discovery, complete: false });
  return store;
}

/**
 * The graph as it was. Only owners, finalizers and deletions are recorded, and not what a verdict or a cause rests
 * on, so it gives none: those of today would be taken for those of then.
 */
export class PastDiagnosis extends Diagnosis {
  override readonly past: Past;
  override readonly since: ReadonlyMap<string, Since>;

  constructor(live: GraphStore, { overlay, since }: Undone, past: Past) {
    super(storeAt(Date.parse(past.at), live), overlay, { stuckAfter: Infinity });
    this.past = past;
    this.since = since;
  }

  override findings(): readonly Diagnosed[] {
    return [];
  }

  override waits(): readonly Wait[] {
    return [];
  }

  override deletionState(uid: string): 'deleting' | undefined {
    return this.graph.object(uid)?.deletedAt === undefined ? undefined : 'deleting';
  }

  override judge(_: ObjectRecord, name: string): Judgement {
    return { name, verdict: 'unknown', basis: 'incomplete', evidence: [say`Verdicts are not recorded.`] };
  }

  override detail(uid: string): Detail | undefined {
    const record = this.graph.object(uid);
    if (!record) return undefined;
    const finalizers = [...new Set(finalizersOf(record))].map((name) => this.judge(record, name));
    return { ...detailOfPast(this.context, record), finalizers, past: this.past, since: this.since.get(uid) };
  }
}
