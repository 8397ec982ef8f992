import { Cluster } from '@/lib/cluster/cluster';
import { summariseCoverage } from '@/lib/graph/coverage';
import type { GraphView } from '@/lib/graph/view';
import { KubeClient } from '@/lib/kube/connect/client';
import { loadKubeconfig } from '@/lib/kube/connect/kubeconfig';
import { LiveSource, type LiveSourceOptions } from '@/lib/kube/watch/live-source';
import type { Want } from '@/lib/model/source/source';
import type { Connection } from '@/lib/model/source/connection';
import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import { expect, test as base } from '../fixtures';
import { until } from '../support/until';
import { differences } from './fresh-list';

interface WatcherOptions extends Partial<LiveSourceOptions> {
  /** Short by default, which gives a false finding every chance to show. */
  stuckAfter?: number;
}

export function clientFor(kubeconfigPath: string): KubeClient {
  const kubeconfig = loadKubeconfig(kubeconfigPath)!;
  return new KubeClient(kubeconfig, kubeconfig.currentContext!);
}

/** The engine on one kubeconfig, with the means to wait for it and a record of what it has claimed. */
export class Watcher {
  readonly client: KubeClient;
  readonly engine: Cluster;
  readonly graph: GraphView;
  /** `Kind state`, each time that a kind's coverage changed. */
  readonly states: string[] = [];
  /** Every finding that has been shown, however briefly: its type, and each cause's object and verdict. */
  readonly claims = new Set<string>();

  constructor(kubeconfig: string, { stuckAfter = 1000, ...options }: WatcherOptions = {}) {
    this.client = clientFor(kubeconfig);
    this.engine = new Cluster(new LiveSource(this.client, { probes: true, ...options }), { stuckAfter });
    this.graph = this.engine.graph;
    this.engine.store.subscribe((topic) => {
      if (!topic.startsWith('coverage|')) return;
      const groupKind = topic.slice('coverage|'.length);
      this.states.push(`${groupKind} ${this.graph.coverage(groupKind)?.state}`);
    });
    this.engine.subscribe(() => {
      for (const { finding, causes } of this.engine.diagnosis.findings()) {
        for (const { object, verdict = '' } of causes)
          this.claims.add(`${finding.type} ${object.name} ${verdict}`.trim());
      }
    });
    this.engine.start();
  }

  get connection(): Connection {
    return this.engine.connection;
  }

  /** Asks for these as diagnosis would, and waits for the answers. */
  async want(...wants: Want[]): Promise<void> {
    const { diagnosis } = this.engine;
    const { graph } = diagnosis;
    diagnosis
      .observe(() => wants.map((want) => (want.type === 'facts' ? graph.facts(want) : graph.probe(want))))
      .read();
    await this.engine.settled();
  }

  coverage() {
    return summariseCoverage(this.graph);
  }

  holds(object: KubeObject): boolean {
    return this.graph.object(object.metadata.uid) !== undefined;
  }

  /** Until every kind is live or a gap. */
  async synced(): Promise<this> {
    await until(
      'every kind to be listed',
      () => this.connection.state === 'connected' && this.coverage().syncing === 0,
    );
    return this;
  }

  async becomes(groupKind: string, state: string, namespace?: string): Promise<void> {
    await expect.poll(() => this.graph.coverage(groupKind, namespace)).toMatchObject({ state });
  }

  /** Until there is no gap, and the graph equals a fresh list. */
  async equals(cluster: ControlPlane): Promise<void> {
    await expect.poll(() => this.coverage()).toMatchObject({ gaps: [], syncing: 0 });
    await expect.poll(() => differences(this.graph, cluster.api)).toEqual([]);
  }

  stop(): void {
    this.engine.stop();
    this.client.close();
  }
}

interface Fixtures {
  watch(kubeconfig: string, options?: WatcherOptions): Watcher;
}

export const test = base.extend<Fixtures>({
  watch: async ({}, use) => {
    const watchers: Watcher[] = [];
    await use((...settings) => watchers[watchers.push(new Watcher(...settings)) - 1]!);
    for (const watcher of watchers) watcher.stop();
  },
});
