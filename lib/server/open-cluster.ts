import { Gate } from '@/lib/access/gate';
import { subjectAccessReviews } from '@/lib/access/reviews';
import { TokenReviews } from '@/lib/access/token-reviews';
import { Actions } from '@/lib/actions/actions';
import { Cluster } from '@/lib/cluster/cluster';
import { unmatchedLimits } from '@/lib/cluster/unmatched-limits';
import { settingsFor } from '@/lib/diagnosis/findings/ignore';
import { Recorder } from '@/lib/incidents/recorder';
import type { KubeClient } from '@/lib/kube/connect/client';
import { IN_CLUSTER } from '@/lib/kube/connect/kubeconfig';
import type { ClusterIdentity } from '@/lib/model/actions/audit';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { Problem } from '@/lib/model/errors/problem';
import { counted } from '@/lib/model/text/sentence';
import { describeOmission, type DumpReport } from '@/lib/model/source/dump-report';
import type { Source } from '@/lib/model/source/source';
import { Turns } from '@/lib/async/turns';
import { prefixAdvice } from '@/lib/model/access/issuer-prefix';
import { accountOf, type Caller, type Viewer } from '@/lib/model/access/viewer';
import { ApiServer } from '@/lib/kube/write/api-server';
import { Runbooks } from '@/lib/runbooks/runbooks';
import { Summaries } from '@/lib/views/summaries';
import { Ledger } from '@/lib/team/ledger';
import { Views } from '@/lib/views/views';
import { Acceptances } from './acceptances';
import { FindingLists } from './finding-lists';
import type { Logger } from './log';
import { Manifests } from './manifests';
import { Reads } from './reads';
import type { Settings } from './settings';
import { fullViewer, restrictedViewer } from './viewers';
import type { DiagnosisSettings } from '@/lib/model/diagnosis/config';
import type { Storage } from '@/lib/storage/storage';
import { readClusterUid } from '@/lib/kube/watch/cluster-uid';
import { namingUsers } from '@/lib/history/own-requests';
import { ClusterHistory, journalOf } from './cluster-history';
import { Moments } from './moments';

export interface ClusterSpec {
  name: string;
  mode: ClusterItem['mode'];
  source: Source & { restarts?: number };
  /** A dump has none. */
  client?: KubeClient;
  /** Its context, if that is not its name. */
  context?: string;
  /** The account that uploaded it, if it is an upload. */
  owner?: string;
  report?: DumpReport;
  /** The path of its API server's audit log. */
  auditLog?: string;
}

/** What a server gives each of its clusters. */
export interface ClusterServices {
  settings: Pick<
    Settings,
    | 'readOnly'
    | 'auth'
    | 'namespace'
    | 'excludeKind'
    | 'keepManifests'
    | 'history'
    | 'historyLimit'
    | 'auditToken'
  >;
  diagnosisSettings: DiagnosisSettings;
  log: Logger;
  storage: Storage;
  onOutcome(cluster: string, type: string, outcome: string): void;
}

/** One cluster or dump, and everything that works on it. Nothing is read until `start`. */
export class OpenCluster {
  readonly name: string;
  readonly mode: ClusterItem['mode'];
  readonly readOnly: boolean;
  readonly log: Logger;
  readonly engine: Cluster;
  readonly findings: FindingLists;
  readonly reads: Reads;
  /** Its stored history and its audit log. A dump has none. */
  readonly recorder?: Recorder;
  /** When each finding was first seen, and whether it is accepted. A dump has none. */
  readonly ledger?: Ledger;
  readonly tokens?: TokenReviews;
  readonly views: Views;
  readonly summaries: Summaries;
  readonly actions: Actions;
  readonly runbooks: Runbooks;
  readonly moments: Moments;
  private readonly liveHistory?: ClusterHistory;
  private readonly liveManifests?: Manifests;
  private readonly liveAcceptances?: Acceptances;
  /** One selection asks for several answers at once, and around a wide object each takes long. */
  readonly turns = new Turns();
  isWatched = false;
  private readonly gate?: Gate;

  constructor(
    private readonly spec: ClusterSpec,
    private readonly services: ClusterServices,
  ) {
    const { settings, storage } = services;
    const { name, client, context = name } = spec;
    ({ name: this.name, mode: this.mode } = spec);
    this.readOnly = settings.readOnly;
    this.log = services.log.child({ cluster: name });
    this.engine = new Cluster(spec.source, settingsFor(name, services.diagnosisSettings));
    this.recorder =
      client &&
      new Recorder(storage, { name, store: this.engine.store, readUid: () => readClusterUid(client) });
    this.views = new Views(this.engine.diagnosis);
    this.summaries = new Summaries(this.engine.diagnosis);
    const { recorder, engine } = this;
    const isCurrent = (): boolean => this.isCurrent;
    this.ledger =
      recorder &&
      new Ledger(storage, { diagnosis: engine.diagnosis, isCurrent, identity: () => recorder.identity });
    const { ledger } = this;
    this.findings = new FindingLists(engine, ledger);
    this.reads = new Reads(engine, this.findings, client);
    this.moments = new Moments(this);
    const journal = recorder && journalOf(storage, engine, recorder, settings);
    const auditSources = { file: spec.auditLog, hasWebhook: settings.auditToken !== undefined };
    this.liveHistory = journal && new ClusterHistory(engine, journal, auditSources, this.log);
    this.actions = new Actions({
      engine,
      live: client &&
        recorder && {
          client,
          audit: namingUsers(recorder.audit, journal),
          manifests: recorder.manifestKeeper(settings),
        },
      readOnly: this.readOnly,
      // A signed-in user's own kubeconfig has other names.
      context: client && settings.auth === 'none' && context !== IN_CLUSTER ? context : undefined,
      onOutcome: (type, outcome) => services.onOutcome(name, type, outcome),
    });
    this.runbooks = new Runbooks(this.actions);
    if (!client || !recorder || !ledger) return;
    const [{ graph }, review] = [engine, subjectAccessReviews(client)];
    this.tokens = new TokenReviews(client);
    this.gate = new Gate(review, graph);
    const api = new ApiServer(client, graph);
    const identify = (): Promise<ClusterIdentity> => recorder.identify();
    this.liveManifests = new Manifests({ graph, api, review, store: storage.manifests, identify });
    this.liveAcceptances = new Acceptances({ graph, ledger, review, identify, isCurrent });
  }

  /** Connected, read and diagnosed, so that what is not in the graph is not in the cluster. */
  get isCurrent(): boolean {
    return this.engine.connection.state === 'connected' && this.engine.isReady();
  }

  get acceptances(): Acceptances {
    if (this.liveAcceptances) return this.liveAcceptances;
    throw new Problem(
      409,
      'Nothing is kept of a dump’s findings. To hide one, add an ignore rule to --config.',
    );
  }

  get manifests(): Manifests {
    if (!this.liveManifests) throw new Problem(404, 'Of a dump’s objects no manifest is kept.');
    return this.liveManifests;
  }

  get hasHistory(): boolean {
    return this.liveHistory !== undefined;
  }

  get history(): ClusterHistory {
    if (this.liveHistory) return this.liveHistory;
    throw new Problem(
      404,
      this.mode === 'live' ? 'With --history 0, no history is kept.' : 'A dump has no history.',
    );
  }

  get report(): DumpReport | undefined {
    return this.spec.report;
  }

  get watchRestarts(): number {
    return this.spec.source.restarts ?? 0;
  }

  start(): void {
    if (this.isWatched) return;
    this.isWatched = true;
    this.logProgress();
    this.recorder?.start();
    this.ledger?.start((error) => this.log.error({ err: error }, 'The findings could not be recorded'));
    this.liveHistory?.start();
    this.engine.start();
  }

  stop(): void {
    this.engine.stop();
    this.spec.client?.close();
  }

  /** After `stop`: stores what is still waiting, if it can. */
  async flush(): Promise<void> {
    await this.liveHistory?.stop();
    await this.recorder?.stop();
  }

  /** A token counts on its own cluster. A dump has no API server to ask, so it is for admins and its uploader. */
  admits(caller: Caller): boolean {
    if (this.mode === 'dump') return caller.admin || accountOf(caller) === this.spec.owner;
    return !caller.cluster || caller.cluster.name === this.name;
  }

  /** Rejects with a `Problem` if their rights cannot be checked. */
  async viewerFor(caller: Caller): Promise<Viewer> {
    if (!this.admits(caller)) throw new Problem(403, `You are not admitted to “${this.name}”.`);
    const rights = caller.identity && (await this.gate?.restrictionOf(caller.identity));
    if (rights?.seesNothing()) await this.checkPrefix(caller);
    return rights ? restrictedViewer(caller, rights, this.engine.graph) : fullViewer(caller);
  }

  /** An empty page would not say that the user's rights are bound to a longer name. */
  private async checkPrefix({ identity, missingPrefix }: Caller): Promise<void> {
    if (!identity || missingPrefix === undefined || !this.engine.isReady()) return;
    const user = missingPrefix + identity.user;
    if ((await this.gate?.restrictionOf({ ...identity, user }))?.seesNothing()) return;
    throw new Problem(
      403,
      `“${identity.user}” has no rights here, and “${user}” has. ${prefixAdvice(missingPrefix)}`,
    );
  }

  private logProgress(): void {
    const { engine, log } = this;
    const limits = this.mode === 'live' ? this.services.settings : {};
    let logged = '';
    engine.subscribe(() => {
      const { state, message = '', advice = '' } = engine.connection;
      if (state === logged || state === 'connecting' || (state === 'connected' && !engine.isReady())) return;
      logged = state;
      const objects = engine.graph.objectCount;
      if (state === 'connected') {
        log.info({ objects }, `Read ${counted(objects, 'object')}`);
        for (const omission of this.report?.passedOver ?? []) log.warn(describeOmission(omission));
        for (const warning of unmatchedLimits(engine.graph, limits)) log.warn(warning);
      } else log.warn({ state }, `${message} ${advice}`.trim());
    });
  }
}
