import { summariseCoverage } from '@/lib/graph/coverage';
import { GraphStore } from '@/lib/graph/store';
import { GraphView } from '@/lib/graph/view';
import { KubeClient } from '@/lib/kube/client';
import { loadKubeconfig } from '@/lib/kube/kubeconfig';
import { LiveSource, type LiveSourceOptions } from '@/lib/kube/live-source';
import type { Connection } from '@/lib/model/status';
import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import { expect, test as base } from '../fixtures';
import { differences } from './fresh-list';
import { Relay } from './relay';

export function clientFor(kubeconfigPath: string): KubeClient {
  const kubeconfig = loadKubeconfig(kubeconfigPath)!;
  return new KubeClient(kubeconfig, kubeconfig.currentContext!);
}

/** A live source and its store, without diagnosis, so that a spec decides what is wanted. */
export class Watcher {
  readonly client: KubeClient;
  readonly source: LiveSource;
  readonly store = new GraphStore(() => this.source.now());
  readonly graph = new GraphView(this.store);
  connection: Connection = { state: 'connecting' };
  /** Every state that each kind has been in, in order. */
  readonly states = new Map<string, string[]>();

  constructor(kubeconfig: string, options: Partial<LiveSourceOptions> = {}) {
    this.client = clientFor(kubeconfig);
    this.source = new LiveSource(this.client, { probes: true, ...options });
    this.store.subscribe((topic) => {
      const [type, groupKind = ''] = topic.split('|');
      const state = type === 'coverage' && this.graph.coverage(groupKind)?.state;
      const states = this.states.get(groupKind) ?? [];
      if (state && state !== states.at(-1)) this.states.set(groupKind, [...states, state]);
    });
    this.source.start(this.store, (connection) => (this.connection = connection));
  }

  coverage() {
    return summariseCoverage(this.graph);
  }

  holds(object: KubeObject): boolean {
    return this.graph.object(object.metadata.uid) !== undefined;
  }

  /** Until every kind is live or a gap. */
  async synced(): Promise<this> {
    await expect.poll(() => this.connection, { intervals: [20] }).toEqual({ state: 'connected' });
    await expect.poll(() => this.coverage().syncing, { intervals: [20] }).toBe(0);
    return this;
  }

  async becomes(groupKind: string, state: string, namespace?: string): Promise<void> {
    await expect
      .poll(() => this.graph.coverage(groupKind, namespace), { intervals: [20] })
      .toMatchObject({ state });
  }

  /** Until there is no gap, and the graph equals a fresh list. */
  async equals(cluster: ControlPlane): Promise<void> {
    await expect.poll(() => this.coverage(), { intervals: [50] }).toMatchObject({ gaps: [], syncing: 0 });
    await expect.poll(() => differences(this.graph, cluster.api)).toEqual([]);
  }

  stop(): void {
    this.source.stop();
    this.client.close();
  }
}

interface Fixtures {
  watch(kubeconfig: string, options?: Partial<LiveSourceOptions>): Watcher;
  startRelay(cluster: ControlPlane): Promise<Relay>;
}

export const test = base.extend<Fixtures>({
  watch: async ({}, use) => {
    const watchers: Watcher[] = [];
    await use((...settings) => watchers[watchers.push(new Watcher(...settings)) - 1]!);
    for (const watcher of watchers) watcher.stop();
  },
  startRelay: async ({}, use) => {
    const relays: Relay[] = [];
    await use(async (cluster) => relays[relays.push(await Relay.start(cluster)) - 1]!);
    for (const relay of relays) await relay.stop();
  },
});
