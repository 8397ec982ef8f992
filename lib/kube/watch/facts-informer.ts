import { isDeepStrictEqual } from 'node:util';
import type { Facts } from '@/lib/model/objects/facts';
import type { KindInfo } from '@/lib/model/objects/kinds';
import type { FactsWant, RecordSink } from '@/lib/model/source/source';
import { fields, type Json, text } from '@/lib/kube/connect/json';
import { collectionPath } from '@/lib/kube/connect/paths';
import { projectFacts } from '@/lib/kube/project/facts';
import { Reflector } from './reflector';
import type { WatchGroup } from './watch-group';

/** Each delivery copies the map, so changes are gathered for this long. */
const BATCH_DELAY = 20;
/** Whole Pods are about twice the size of their metadata. */
const PAGE_SIZE = 250;

function uidOf(object: Json): string {
  return text(fields(object.metadata).uid) ?? '';
}

/** Watches one on-demand kind whole in one namespace, and keeps only its facts. */
export class FactsInformer {
  isAnswered = false;
  private readonly facts = new Map<string, Facts>();
  private isLive = false;
  private batch?: NodeJS.Timeout;
  private readonly reflector: Reflector;

  constructor(
    group: WatchGroup,
    private readonly sink: RecordSink,
    kind: KindInfo,
    private readonly want: FactsWant,
  ) {
    const collection = {
      path: collectionPath(kind, want.namespace),
      metadataOnly: false,
      pageSize: PAGE_SIZE,
    };
    this.reflector = new Reflector(group, collection, {
      put: (object) => this.set(uidOf(object), projectFacts(object, want.groupKind)),
      remove: (object) => this.set(uidOf(object), undefined),
      keepOnly: (uids) => {
        for (const uid of this.facts.keys()) if (!uids.has(uid)) this.facts.delete(uid);
      },
      setState: (state) => {
        this.isAnswered = true;
        this.isLive = state === 'live';
        this.deliver();
      },
    });
  }

  stop(): void {
    this.reflector.stop();
    this.isLive = false;
    this.deliver();
  }

  private set(uid: string, facts: Facts | undefined): void {
    if (isDeepStrictEqual(this.facts.get(uid), facts)) return;
    if (facts) this.facts.set(uid, facts);
    else this.facts.delete(uid);
    if (this.isLive) this.batch ??= setTimeout(() => this.deliver(), BATCH_DELAY);
  }

  private deliver(): void {
    clearTimeout(this.batch);
    this.batch = undefined;
    this.sink.setFacts(this.want, this.isLive ? new Map(this.facts) : undefined);
  }
}
