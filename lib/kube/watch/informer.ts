import type { CoverageState } from '@/lib/model/source/coverage';
import { API_SERVICE, CRD, type KindInfo, NAMESPACE, NODE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { RecordSink } from '@/lib/model/source/source';
import type { DiscoveryLoop } from './discovery-loop';
import type { Json } from '@/lib/kube/connect/json';
import { NamedNamespace } from './named-namespace';
import { collectionPath } from '@/lib/kube/connect/paths';
import { project } from '@/lib/kube/project/project';
import { isWatchedWhole } from '@/lib/kube/project/facts';
import { hasLinks } from '@/lib/kube/project/links';
import { Reflector } from './reflector';
import type { WatchGroup } from './watch-group';

/** One CRD can be a megabyte of schema, and a Node lists its images. Small pages keep parsing short. */
const PAGE_SIZES = new Map([
  [CRD, 25],
  [NODE, 200],
]);
const CONVERSION_FAILURE = /conversion webhook|storage is \(re\)initializing/;

export interface WatchContext {
  group: WatchGroup;
  sink: RecordSink;
  discovery: Pick<DiscoveryLoop, 'hint' | 'findReadableVersion'>;
  /** Absent if watching is not limited to some. */
  namespaces?: readonly string[];
  /** By APIService name: whether another server than the API server answers for it. */
  aggregated: Map<string, boolean>;
}

/** Delivers one kind to the sink, with its coverage: from the whole cluster, or from each chosen namespace. */
export class Informer {
  private readonly reflectors: Reflector[];
  private readonly states = new Map<string | undefined, CoverageState>();
  /** Defined once listing Namespaces has been forbidden, and empty while it is allowed again. */
  private named?: NamedNamespace[];

  /** `replacesAnother`: the sink holds records of this kind from another version. */
  constructor(
    private readonly context: WatchContext,
    readonly info: KindInfo,
    private readonly replacesAnother: boolean,
  ) {
    const scopes = (info.namespaced ? context.namespaces : undefined) ?? [undefined];
    this.reflectors = scopes.map((namespace) => this.reflect(namespace));
  }

  isLive(): boolean {
    return [...this.states.values()].every((state) => state === 'live');
  }

  renew(): void {
    for (const reflector of this.reflectors) reflector.renew();
  }

  stop(): void {
    for (const part of [...this.reflectors, ...(this.named ?? [])]) part.stop();
  }

  private reflect(namespace: string | undefined): Reflector {
    const { group, sink, discovery, aggregated } = this.context;
    const { info } = this;
    const metadataOnly = !isWatchedWhole(info.groupKind) && !hasLinks(info.groupKind);
    const collection = {
      path: collectionPath(info, namespace),
      metadataOnly,
      pageSize: PAGE_SIZES.get(info.groupKind),
    };
    const shapesDiscovery = info.groupKind === CRD || info.groupKind === API_SERVICE;
    const recordOf = (object: Json): ObjectRecord => {
      if (shapesDiscovery && this.isLive()) discovery.hint();
      return project(
        metadataOnly ? { kind: 'PartialObjectMetadata', metadata: object.metadata } : object,
        info,
      );
    };
    let holdsRecords = this.replacesAnother;
    this.setState(namespace, 'syncing');
    return new Reflector(group, collection, {
      put: (object) => {
        holdsRecords = true;
        const record = recordOf(object);
        if (record.facts?.type === 'api-service')
          aggregated.set(record.name, record.facts.service !== undefined);
        sink.upsert(record);
      },
      remove: (object) => sink.remove(recordOf(object)),
      keepOnly: (uids) => sink.retain(info.groupKind, namespace, uids),
      setState: (state, message) => {
        if (state === 'forbidden' && holdsRecords) {
          holdsRecords = false;
          sink.forget(info.groupKind, namespace);
        }
        if (info.groupKind === NAMESPACE) this.followNamedNamespaces(state, message);
        this.setState(namespace, state, message);
        // Whatever changed before the watch began came with no event.
        if (shapesDiscovery && state === 'live') discovery.hint();
        if (info.apiVersions.length > 1 && CONVERSION_FAILURE.test(message ?? '')) {
          discovery.findReadableVersion(info.groupKind);
        }
      },
    });
  }

  private followNamedNamespaces(state: CoverageState, message?: string): void {
    const { group, sink, namespaces = [] } = this.context;
    if (state === 'forbidden' && !this.named?.length) {
      this.named = namespaces.map((name) => new NamedNamespace(group, sink, this.info, name));
    }
    if (state === 'live') for (const named of this.named?.splice(0) ?? []) named.stop();
    if (this.named?.length !== 0) return;
    for (const namespace of namespaces) sink.setCoverage({ groupKind: NAMESPACE, namespace, state, message });
  }

  private setState(namespace: string | undefined, state: CoverageState, message?: string): void {
    this.states.set(namespace, state);
    this.context.sink.setCoverage({ groupKind: this.info.groupKind, namespace, state, message });
  }
}
