import pLimit from 'p-limit';
import { apiServiceNameOf, honoursDryRun } from '@/lib/model/objects/dry-run';
import type { KindInfo } from '@/lib/model/objects/kinds';
import { type GroupKind, groupKindOf } from '@/lib/model/objects/ref';
import { type Want, wantKey } from '@/lib/model/source/source';
import { FactsInformer } from './facts-informer';
import type { WatchContext } from './informer';
import { Poller } from './poller';
import { askAboutHold, probe } from '@/lib/kube/write/probes';

const CONCURRENT_PROBES = 4;
/** Facts that were wanted a moment ago are likely to be again, as when a plan is made and then carried out. */
const FACTS_LINGER = 30_000;

interface WantWatch {
  supplier: Pick<FactsInformer, 'isAnswered' | 'stop'>;
  /** Set while it is no longer wanted. */
  expiry?: NodeJS.Timeout;
}

/** Supplies what diagnosis asks for beyond the watches. A want that cannot be supplied stays unknown. */
export class Wants {
  private wanted = new Map<string, Want>();
  private readonly supplies = new Map<string, WantWatch>();
  private readonly inTurn = pLimit(CONCURRENT_PROBES);

  /** `watchedKind` has nothing for a kind that is unknown or left out. */
  constructor(
    private readonly context: WatchContext,
    private readonly watchedKind: (groupKind: GroupKind) => KindInfo | undefined,
    private readonly probes: boolean,
  ) {}

  set(wants: readonly Want[]): void {
    this.wanted = new Map(wants.map((want) => [wantKey(want), want]));
    for (const [key, supply] of this.supplies) {
      if (this.wanted.has(key)) {
        clearTimeout(supply.expiry);
        supply.expiry = undefined;
      } else if (supply.supplier instanceof Poller) this.drop(key);
      else supply.expiry ??= setTimeout(() => this.drop(key), FACTS_LINGER);
    }
    this.supplyMissing();
  }

  /** To be called when discovery changes too, since a want may have waited for its kind. */
  supplyMissing(): void {
    for (const [key, want] of this.wanted) {
      const supplier = this.supplies.has(key) ? undefined : this.supplierOf(want);
      if (supplier) this.supplies.set(key, { supplier });
    }
  }

  areAnswered(): boolean {
    return [...this.wanted.keys()].every((key) => this.supplies.get(key)?.supplier.isAnswered ?? true);
  }

  stop(): void {
    this.wanted.clear();
    for (const key of this.supplies.keys()) this.drop(key);
  }

  private supplierOf(want: Want): WantWatch['supplier'] | undefined {
    const { group, sink, namespaces, aggregated } = this.context;
    const kind = this.watchedKind(want.type === 'facts' ? want.groupKind : groupKindOf(want.object));
    if (!kind) return undefined;
    const { client } = group;
    const dryRuns =
      this.probes && honoursDryRun(kind.apiVersion, aggregated.get(apiServiceNameOf(kind.apiVersion)));
    if (want.type === 'hold')
      return new Poller(
        (signal) => askAboutHold({ client, kind, signal }, want, dryRuns),
        (hold) => sink.setHold(want, hold),
        this.inTurn,
      );
    if (want.type === 'probe') {
      // The UPDATE is an empty patch, which changes nothing even if it is really made.
      if (!(want.operation === 'UPDATE' ? this.probes : dryRuns)) return undefined;
      return new Poller(
        (signal) => probe({ client, kind, signal }, want),
        (result) => sink.setProbe(want, result),
        this.inTurn,
      );
    }
    const isWatched =
      !kind.namespaced || (want.namespace !== '' && (namespaces?.includes(want.namespace) ?? true));
    return isWatched ? new FactsInformer(group, sink, kind, want) : undefined;
  }

  private drop(key: string): void {
    const supply = this.supplies.get(key);
    this.supplies.delete(key);
    clearTimeout(supply?.expiry);
    supply?.supplier.stop();
  }
}
