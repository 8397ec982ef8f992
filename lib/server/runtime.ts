import type { Endpoint } from '@/lib/model/api/endpoint';
import type { Caller } from '@/lib/model/access/viewer';
import { Storage } from '@/lib/storage/storage';
import { webhook } from '@/lib/team/webhook';
import { Clusters } from './clusters';
import { diagnosisSettingsOf } from './config-file';
import { Dumps } from './dumps';
import { Fleet } from './fleet';
import { auditEventsIn } from './http/audit-webhook';
import type { Call } from './http/call';
import { bodyOf, queryOf } from './http/input';
import { type Visitor, visitorOf } from './http/visitor';
import { createLog, type Logger } from './log';
import { Metrics } from './metrics';
import { Notices } from './notices';
import { openApiDocument } from './openapi';
import { sessionOf } from './session';
import type { Settings } from './settings';
import { StoredRecords } from './stored-records';
import { Streams } from './stream/streams';

/** Builds the parts of a running server, and gives each what it needs. Routes reach the engine through it alone. */
export class Runtime {
  readonly log: Logger;
  readonly storage: Storage;
  readonly streams: Streams;
  readonly clusters: Clusters;
  readonly records: StoredRecords;
  readonly dumps: Dumps;
  readonly metrics: Metrics;
  readonly fleet: Fleet;
  readonly openApi = openApiDocument;
  private notices?: Notices;

  constructor(
    readonly settings: Settings,
    private readonly identify: (request: Request) => Visitor = visitorOf,
  ) {
    const log = (this.log = createLog(settings));
    const diagnosisSettings = diagnosisSettingsOf(settings);
    const storage = (this.storage = new Storage(settings, (trouble) => {
      if (trouble) log.error(`Nothing can be shared or changed until storage works. ${trouble.message}`);
      else log.info('Storage works again');
    }));
    this.streams = new Streams(settings.maxStreams);
    this.clusters = new Clusters(
      {
        settings,
        diagnosisSettings,
        log,
        storage,
        onOutcome: (...outcome) => this.metrics.countAction(...outcome),
      },
      (removed) => this.streams.closeAll(removed),
    );
    this.records = new StoredRecords(storage, this.clusters, settings);
    this.dumps = new Dumps(this.clusters, settings);
    this.metrics = new Metrics(this.clusters, this.streams, storage);
    this.fleet = new Fleet(this.clusters);
  }

  /** Begins what speaks of this server to others. Call it once the clusters have been added. */
  announce(listeningUrl: string): void {
    const { clusters, storage, metrics, log } = this;
    const { publicUrl: address = listeningUrl, databaseUrl, notifyUrl } = this.settings;
    if (databaseUrl)
      this.fleet.join(storage.fleet, address, (error) =>
        log.error({ err: error }, 'The fleet could not be told'),
      );
    if (!notifyUrl) return;
    if (clusters.all().every(({ mode }) => mode !== 'live'))
      log.warn('--notify-url is told nothing, since no live cluster is watched.');
    const onDelivery = metrics.countPost.bind(metrics);
    this.notices = new Notices({ clusters, storage, post: webhook(notifyUrl), address, onDelivery });
  }

  async stop(): Promise<void> {
    this.fleet.stop();
    // A receiver that hangs must not keep the rest from being stored.
    const posted = this.notices?.stop();
    const recorded = this.clusters.all().map(async ({ ledger }) => ledger?.stop());
    await Promise.all(recorded);
    for (const cluster of this.clusters.all()) cluster.stop();
    for (const cluster of this.clusters.all()) await cluster.flush();
    await posted;
    await this.storage.close();
  }

  /** Rejects with a `Problem` that names the mistake. */
  async parse<E extends Endpoint>(endpoint: E, request: Request, params: object): Promise<Call<E>> {
    return {
      ...this.identify(request),
      request,
      params,
      query: queryOf(endpoint, new URL(request.url).searchParams),
      body: await bodyOf(endpoint, request),
    } as Call<E>;
  }

  /** Resolves to the number of events that were kept. */
  async takeAuditEvents(
    name: string,
    { request, caller }: Pick<Call<Endpoint>, 'request' | 'caller'>,
  ): Promise<number> {
    const events = await auditEventsIn(request, this.settings);
    return this.clusters.open(name, caller).history.takeAuditEvents(events);
  }

  session(caller: Caller, request: Request): ReturnType<typeof sessionOf> {
    return sessionOf(this.settings, caller, request);
  }
}
