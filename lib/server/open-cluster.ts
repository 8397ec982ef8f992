import { Gate } from '@/lib/access/gate';
import { subjectAccessReviews } from '@/lib/access/reviews';
import { Actions } from '@/lib/actions/actions';
import { Cluster } from '@/lib/cluster/cluster';
import { unmatchedLimits } from '@/lib/cluster/unmatched-limits';
import type { Recorder } from '@/lib/incidents/recorder';
import type { KubeClient } from '@/lib/kube/connect/client';
import { IN_CLUSTER } from '@/lib/kube/connect/kubeconfig';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { Problem } from '@/lib/model/errors/problem';
import { counted } from '@/lib/model/text/sentence';
import type { Source } from '@/lib/model/source/source';
import { Turns } from '@/lib/async/turns';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import { Views } from '@/lib/views/views';
import type { Logger } from './log';
import { Reads } from './reads';
import type { Runtime } from './runtime';
import { fullViewer, restrictedViewer } from './viewers';

export interface ClusterSpec {
  name: string;
  mode: ClusterItem['mode'];
  source: Source & { restarts?: number };
  /** A dump has none. */
  client?: KubeClient;
  /** The signed-in user who uploaded it, if it is an upload. */
  owner?: string;
}

/** One cluster or dump, and everything that works on it. Nothing is read until `start`. */
export class OpenCluster {
  readonly name: string;
  readonly mode: ClusterItem['mode'];
  readonly client?: KubeClient;
  readonly readOnly: boolean;
  readonly log: Logger;
  readonly engine: Cluster;
  readonly reads: Reads;
  /** Its stored history and its audit log. A dump has none. */
  readonly recorder?: Recorder;
  readonly views: Views;
  readonly actions: Actions;
  /** One selection asks for several answers at once, and around a wide object each takes long. */
  readonly turns = new Turns();
  isWatched = false;
  private readonly gate?: Gate;

  constructor(
    private readonly spec: ClusterSpec,
    private readonly runtime: Runtime,
  ) {
    ({ name: this.name, mode: this.mode, client: this.client } = spec);
    this.readOnly = runtime.settings.readOnly;
    this.log = runtime.log.child({ cluster: this.name });
    this.engine = new Cluster(spec.source, runtime.diagnosisSettings);
    this.reads = new Reads(this);
    this.recorder = spec.client && runtime.records.recorderFor(this, spec.client);
    this.views = new Views(this.engine.diagnosis);
    this.actions = new Actions({
      engine: this.engine,
      live: spec.client && this.recorder && { client: spec.client, audit: this.recorder.audit },
      readOnly: this.readOnly,
      // A signed-in user's own kubeconfig has other names.
      context:
        spec.client && runtime.settings.auth === 'none' && spec.name !== IN_CLUSTER ? spec.name : undefined,
      onOutcome: (type, outcome) => runtime.metrics.countAction(this.name, type, outcome),
    });
    this.gate = spec.client && new Gate(subjectAccessReviews(spec.client), this.engine.graph);
  }

  /** Whether discovery has ever answered. If not, an empty list would be a lie. */
  get wasReached(): boolean {
    return this.engine.connection.state === 'connected' || this.engine.graph.kinds().length > 0;
  }

  get watchRestarts(): number {
    return this.spec.source.restarts ?? 0;
  }

  start(): void {
    if (this.isWatched) return;
    this.isWatched = true;
    this.logProgress();
    this.recorder?.start();
    this.engine.start();
  }

  stop(): void {
    this.runtime.streams.closeAll(this);
    this.engine.stop();
    this.client?.close();
  }

  /** A dump has no API server to ask, so under sign-in it is for admins and for whoever uploaded it. */
  admits({ identity, admin }: Caller): boolean {
    return this.mode !== 'dump' || admin || identity?.user === this.spec.owner;
  }

  /** Rejects with a `Problem` if their rights cannot be checked. */
  async viewerFor(caller: Caller): Promise<Viewer> {
    if (!this.admits(caller))
      throw new Problem(403, 'A dump is shown only to admins and to whoever uploaded it.');
    const rights = caller.identity && (await this.gate?.restrictionOf(caller.identity));
    return rights ? restrictedViewer(caller, rights, this.engine.graph) : fullViewer(caller);
  }

  private logProgress(): void {
    const { engine, log } = this;
    const limits = this.mode === 'live' ? this.runtime.settings : {};
    let logged = '';
    engine.subscribe(() => {
      const { state, message = '', advice = '' } = engine.connection;
      if (state === logged || state === 'connecting' || (state === 'connected' && !engine.isReady())) return;
      logged = state;
      const objects = engine.graph.objectCount;
      if (state === 'connected') {
        log.info({ objects }, `Read ${counted(objects, 'object')}`);
        for (const warning of unmatchedLimits(engine.graph, limits)) log.warn(warning);
      } else log.warn({ state }, `${message} ${advice}`.trim());
    });
  }
}
