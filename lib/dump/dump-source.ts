import type { KindCoverage } from '@/lib/model/source/coverage';
import type { Facts } from '@/lib/model/objects/facts';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import type { Hold } from '@/lib/model/diagnosis/hold';
import {
  type FactsWant,
  type HoldWant,
  type RecordSink,
  type Source,
  type Want,
  wantKey,
} from '@/lib/model/source/source';
import type { Connection } from '@/lib/model/source/connection';
import type { Dump } from './dump';

/** A kind that had not been listed when the dump was taken never will be. */
function settled(coverage: KindCoverage): KindCoverage {
  return coverage.state === 'syncing'
    ? { ...coverage, state: 'failed', message: 'Not in the dump.' }
    : coverage;
}

/** Delivers a dump as a cluster would, all at once, under a clock that stands still. It can be started again. */
export class DumpSource implements Source {
  private sink?: RecordSink;
  private readonly answered = new Set<string>();
  private readonly scopes: Map<GroupKind, KindCoverage[]>;
  private readonly holds: Map<string, NonNullable<Dump['holds']>>;
  private readonly byNamespace: Map<string | undefined, ObjectRecord[]>;

  constructor(readonly dump: Dump) {
    this.scopes = Map.groupBy(dump.coverage, ({ groupKind }) => groupKind);
    this.holds = Map.groupBy(dump.holds ?? [], ({ uid }) => uid);
    this.byNamespace = Map.groupBy(dump.records, ({ namespace }) => namespace);
  }

  get isUndated(): boolean | undefined {
    return this.dump.isUndated;
  }

  now(): number {
    return this.dump.capturedAt;
  }

  start(sink: RecordSink, onConnection: (connection: Connection) => void): void {
    const { discovery, records, probes, history } = this.dump;
    this.sink = sink;
    this.answered.clear();
    sink.setDiscovery(discovery);
    for (const record of records) sink.upsert(record);
    for (const change of history) sink.recall(change);
    for (const { result, ...probe } of probes) sink.setProbe({ type: 'probe', ...probe }, result);
    for (const { groupKind, watched } of discovery.kinds) {
      const scopes =
        this.scopes.get(groupKind) ?? (watched ? [{ groupKind, state: 'syncing' as const }] : []);
      for (const scope of scopes) sink.setCoverage(settled(scope));
    }
    onConnection({ state: 'connected' });
  }

  want(wants: readonly Want[]): void {
    for (const want of wants) {
      if (this.answered.has(wantKey(want))) continue;
      this.answered.add(wantKey(want));
      const facts = want.type === 'facts' && this.factsFor(want);
      if (facts) this.sink?.setFacts(want, facts);
      const hold = want.type === 'hold' && this.holdFor(want);
      if (hold) this.sink?.setHold(want, hold);
    }
  }

  wantsAnswered(): boolean {
    return true;
  }

  stop(): void {
    this.sink = undefined;
  }

  private holdFor({ object, finalizer }: HoldWant): Hold | undefined {
    return this.holds.get(object.uid)?.find((hold) => (hold.finalizer ?? finalizer) === finalizer);
  }

  /** Nothing unless the dump has every such object whole, since diagnosis takes the answer for complete. */
  private factsFor({ groupKind, namespace }: FactsWant): Map<string, Facts> | undefined {
    const isListed = this.scopes
      .get(groupKind)
      ?.some((scope) => scope.state === 'live' && (scope.namespace ?? namespace) === namespace);
    const records = (this.byNamespace.get(namespace) ?? []).filter(
      (record) => record.groupKind === groupKind,
    );
    const facts = new Map(records.flatMap((record) => (record.facts ? [[record.uid, record.facts]] : [])));
    return isListed && facts.size === records.length ? facts : undefined;
  }
}
