import { LEFT_OUT } from '@/lib/model/source/coverage';
import { API_SERVICE, CRD, type Discovery, isKindNamed } from '@/lib/model/objects/kinds';
import type { GroupKind } from '@/lib/model/objects/ref';
import type { RecordSink, Source, Want } from '@/lib/model/source/source';
import type { Connection } from '@/lib/model/source/connection';
import type { KubeClient } from '@/lib/kube/connect/client';
import { DiscoveryLoop } from './discovery-loop';
import { Informer, type WatchContext } from './informer';
import { Wants } from './wants';
import { WatchGroup } from './watch-group';

export interface LiveSourceOptions {
  /** Limits namespaced kinds to these namespaces. Absent or empty means all. */
  namespaces?: readonly string[];
  /** Named as kubectl names them: `secrets`, `cm`, `Deployment.apps`, `widgets.example.com`. */
  excludeKinds?: readonly string[];
  /** Whether dry runs may be sent to learn what admission would refuse. */
  probes: boolean;
}

/** A running cluster: discovers its kinds, and watches each for as long as it is served. */
export class LiveSource implements Source {
  private readonly watchers = new Map<GroupKind, Informer>();
  private running?: { loop: DiscoveryLoop; wants: Wants; group: WatchGroup };

  constructor(
    private readonly client: KubeClient,
    private readonly options: LiveSourceOptions,
  ) {}

  get restarts(): number {
    return this.running?.group.restarts ?? 0;
  }

  now(): number {
    return this.client.now();
  }

  start(sink: RecordSink, onConnection: (connection: Connection) => void): void {
    const namespaces = this.options.namespaces?.length ? [...new Set(this.options.namespaces)] : undefined;
    const group = new WatchGroup(this.client, () => loop.noteTrouble());
    const loop: DiscoveryLoop = new DiscoveryLoop(this.client, {
      namespace: namespaces?.[0],
      getsHints: () => [CRD, API_SERVICE].every((groupKind) => this.watchers.get(groupKind)?.isLive()),
      onDiscovery: (discovery) => {
        this.follow(discovery, context);
        wants.supplyMissing();
      },
      onConnection: (connection) => {
        if (connection.state === 'connected') group.retryAll();
        onConnection(connection);
      },
    });
    const context = { group, sink, namespaces, discovery: loop, aggregated: new Map<string, boolean>() };
    const wants = new Wants(context, (groupKind) => this.watchers.get(groupKind)?.info, this.options.probes);
    this.running = { loop, wants, group };
  }

  want(wants: readonly Want[]): void {
    this.running?.wants.set(wants);
  }

  wantsAnswered(): boolean {
    return this.running?.wants.areAnswered() ?? true;
  }

  recheck(groupKind: GroupKind): void {
    this.watchers.get(groupKind)?.renew();
  }

  /** Leaves the client open: it is the caller's. */
  stop(): void {
    this.running?.loop.stop();
    this.running?.wants.stop();
    this.running = undefined;
    for (const watcher of this.watchers.values()) watcher.stop();
    this.watchers.clear();
  }

  private follow(discovery: Discovery, context: WatchContext): void {
    const watched = new Map(
      discovery.kinds.filter((info) => info.watched).map((info) => [info.groupKind, info]),
    );
    const replaced = new Set<GroupKind>();
    const rescoped = new Set<GroupKind>();
    for (const [groupKind, watcher] of this.watchers) {
      const [before, now] = [watcher.info, watched.get(groupKind)];
      if (
        now?.apiVersion === before.apiVersion &&
        now.plural === before.plural &&
        now.namespaced === before.namespaced
      )
        continue;
      watcher.stop();
      this.watchers.delete(groupKind);
      (now?.namespaced === before.namespaced ? replaced : rescoped).add(groupKind);
    }
    // A CRD that came back with another scope is another kind: the sink must first forget the old one.
    const lasting = discovery.kinds.filter((info) => !rescoped.has(info.groupKind));
    if (lasting.length < discovery.kinds.length) context.sink.setDiscovery({ ...discovery, kinds: lasting });
    context.sink.setDiscovery(discovery);

    for (const [groupKind, info] of watched) {
      if (this.options.excludeKinds?.some((name) => isKindNamed(info, name))) {
        for (const namespace of (info.namespaced ? context.namespaces : undefined) ?? [undefined]) {
          context.sink.setCoverage({ groupKind, namespace, ...LEFT_OUT });
        }
      } else if (!this.watchers.has(groupKind)) {
        this.watchers.set(groupKind, new Informer(context, info, replaced.has(groupKind)));
      }
    }
  }
}
