import { settle } from '@/lib/forecast/settle';
import type { Subject } from '@/lib/forecast/subject';
import type { World } from '@/lib/forecast/world';
import type { GraphStore } from '@/lib/graph/store';
import type { ObjectRecord } from '@/lib/model/record';
import type { Sentence } from '@/lib/model/sentence';
import { atOnce } from '@/lib/model/steps';

function recordAfter({ record, owners, finalizers, fate }: Subject, now: number): ObjectRecord {
  const { facts } = record;
  const specFinalizers = facts?.type === 'namespace' ? facts.specFinalizers : [];
  return {
    ...record,
    owners,
    finalizers: finalizers.filter((name) => !specFinalizers.includes(name)),
    deletedAt: fate === 'stuck' ? (record.deletedAt ?? now) : undefined,
    facts:
      facts?.type === 'namespace'
        ? { ...facts, specFinalizers: specFinalizers.filter((name) => finalizers.includes(name)) }
        : facts,
  };
}

/** Plays actions out on a dump's graph. It goes around the history, since none of it has really happened. */
export class Rehearsal {
  readonly steps: Sentence[] = [];
  private readonly originals = new Map<string, ObjectRecord>();

  constructor(private readonly store: GraphStore) {}

  /** Where the forecast has a race, it shows one of the ways in which that can end. */
  play(world: World, title: Sentence): void {
    const { records } = this.store;
    for (const subject of atOnce(settle(world, 0)).subjects.values()) {
      const record = records.byUid.get(subject.record.uid);
      if (!subject.involved || !record) continue;
      if (!this.originals.has(record.uid)) this.originals.set(record.uid, record);
      if (subject.fate === 'gone') records.drop(record);
      else records.put(recordAfter(subject, this.store.now()));
    }
    this.steps.push(title);
  }

  reset(): void {
    for (const record of this.originals.values()) this.store.records.put(record);
    this.originals.clear();
    this.steps.length = 0;
  }
}
