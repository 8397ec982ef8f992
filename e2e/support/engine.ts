import { Cluster } from '@/lib/cluster/cluster';
import type { DiagnosisSettings } from '@/lib/model/diagnosis/config';
import { KubeClient } from '@/lib/kube/connect/client';
import { loadKubeconfig } from '@/lib/kube/connect/kubeconfig';
import { LiveSource, type LiveSourceOptions } from '@/lib/kube/watch/live-source';
import type { KubeObject } from '../cluster/objects';
import { until } from './until';

export type EngineOptions = { kubeconfig: string } & Partial<DiagnosisSettings & LiveSourceOptions>;

/** The product's watch, graph and diagnosis in this process, with no server. */
export class Engine extends Cluster {
  private constructor(
    readonly client: KubeClient,
    { stuckAfter = 5000, config, probes = true, namespaces, excludeKinds }: EngineOptions,
  ) {
    super(new LiveSource(client, { probes, namespaces, excludeKinds }), { stuckAfter, config });
  }

  /** Resolves once it is ready. */
  static async start(options: EngineOptions): Promise<Engine> {
    const kubeconfig = loadKubeconfig(options.kubeconfig)!;
    const engine = new Engine(new KubeClient(kubeconfig, kubeconfig.currentContext!), options);
    engine.start();
    await engine.ready();
    return engine;
  }

  /** Resolves to the object's record once the graph has it. */
  readonly seen = ({ metadata: { name, uid } }: KubeObject) =>
    until(`the engine to see ${name}`, () => this.graph.object(uid));

  override stop(): void {
    super.stop();
    this.client.close();
  }
}
