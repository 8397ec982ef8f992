import { within } from '@/lib/async/waiting';
import type { Cluster } from '@/lib/cluster/cluster';
import { requestOf } from '@/lib/history/audit-events';
import { AuditFile } from '@/lib/history/audit-file';
import { Cascades } from '@/lib/history/cascades';
import { Journal } from '@/lib/history/journal';
import type { PastDiagnosis } from '@/lib/history/past';
import { reachOf } from '@/lib/history/reach';
import { type Destination, travel } from '@/lib/history/time-travel';
import { timelineOf } from '@/lib/history/timeline';
import type { Viewer } from '@/lib/model/access/viewer';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { deletionsEndpoint, timelineEndpoint } from '@/lib/model/api/history';
import { Problem } from '@/lib/model/errors/problem';
import type { DeletedObject, ObjectHistory, Timeline } from '@/lib/model/history/cascade';
import { groupKindOf, refOf } from '@/lib/model/objects/ref';
import type { Logger } from './log';
import { checkReached } from './reached';
import type { Recorder } from '@/lib/incidents/recorder';
import type { HistoryOptions } from '@/lib/model/history/deletion';
import type { Storage } from '@/lib/storage/storage';

/** Search must not wait for a database that is slow or down. */
const SEARCH_PATIENCE_MS = 500;
const FOUND_DELETIONS = 5;

export interface AuditSources {
  /** The path of the API server's audit log. */
  file?: string;
  hasWebhook: boolean;
}

/** Nothing with `--history 0`. Only a server has a limit, and only it prunes. */
export function journalOf(
  storage: Storage,
  engine: Cluster,
  recorder: Recorder,
  { history, historyLimit }: Pick<HistoryOptions, 'history'> & Partial<HistoryOptions>,
): Journal | undefined {
  if (history === 0) return undefined;
  const cluster = {
    store: engine.store,
    identify: () => recorder.identify(),
    isCurrent: () => engine.isReady() && engine.connection.state === 'connected',
  };
  return new Journal(
    storage.journals,
    cluster,
    historyLimit === undefined ? undefined : { history, historyLimit },
  );
}

/** What has gone from one live cluster, and how it was before, as far as a viewer may see it. */
export class ClusterHistory {
  private readonly auditFile?: AuditFile;

  constructor(
    private readonly engine: Cluster,
    private readonly journal: Journal,
    private readonly audit: AuditSources,
    log: Logger,
  ) {
    if (audit.file === undefined) return;
    const warn = (message: string): void => log.warn(message);
    this.auditFile = new AuditFile(audit.file, (requests) => journal.addRequests(requests), warn);
  }

  start(): void {
    this.engine.subscribe(() => this.journal.follow());
    this.journal.start();
    this.auditFile?.start();
  }

  stop(): Promise<void> {
    this.auditFile?.stop();
    return this.journal.stop();
  }

  async deletions(
    query: QueryOf<typeof deletionsEndpoint>,
    viewer: Viewer,
  ): Promise<ResponseOf<typeof deletionsEndpoint>> {
    return (await this.cascades(viewer))?.list(query) ?? { items: [] };
  }

  /** Nothing if the history cannot be read in time. */
  search(q: string, namespace: string | undefined, viewer: Viewer): Promise<DeletedObject[] | undefined> {
    const found = this.cascades(viewer).then((cascades) => cascades?.search(q, namespace, FOUND_DELETIONS));
    return within(SEARCH_PATIENCE_MS, found).catch(() => undefined);
  }

  async of(uid: string, viewer: Viewer): Promise<ObjectHistory> {
    const { graph } = this.engine;
    // One that has only just gone is not stored yet.
    const known = graph.object(uid) ?? this.journal.departures.of(uid)?.record;
    await viewer.review(known ? [known] : []);
    const history = await (
      await this.cascades(viewer)
    )?.historyOf(uid, known && viewer.sees(known) ? known : undefined);
    if (!history) throw new Problem(404, 'The history has no object with this UID that you may see.');
    const { object } = history;
    const namesake = graph.named(groupKindOf(object), object.namespace, object.name);
    const successor = namesake && namesake.uid !== uid ? refOf(namesake) : undefined;
    return { ...history, successor, hasAuditEvents: this.hasAuditEvents };
  }

  async timeline(query: QueryOf<typeof timelineEndpoint>, viewer: Viewer): Promise<Timeline> {
    checkReached(this.engine);
    const stored = await this.journal.stored();
    // The cluster's own clock stands still in an outage, and the gap must not.
    const now = Math.round(this.engine.store.sourceNow());
    const reach = reachOf(await stored?.spans.read(), this.journal.spans, now);
    const timeline = await timelineOf(stored?.reader, reach, { ...query, now, viewer });
    return { ...timeline, hasAuditEvents: this.hasAuditEvents };
  }

  /** Rejects with a `Problem`. */
  async at(at: string, destination: Destination, viewer: Viewer): Promise<PastDiagnosis> {
    checkReached(this.engine);
    if (!this.engine.isReady()) throw new Problem(503, 'The cluster is still being read.');
    return travel({ store: this.engine.store, journal: this.journal }, at, destination, viewer);
  }

  /** Resolves to the number that are requests to delete, once those are stored. */
  async takeAuditEvents(events: readonly unknown[]): Promise<number> {
    const requests = events.flatMap((event) => requestOf(event) ?? []);
    await this.journal.addRequests(requests);
    return requests.length;
  }

  private get hasAuditEvents(): boolean {
    return this.audit.hasWebhook || (this.auditFile !== undefined && this.auditFile.trouble === undefined);
  }

  private async cascades(viewer: Viewer): Promise<Cascades | undefined> {
    checkReached(this.engine);
    const stored = await this.journal.stored();
    return stored && new Cascades(stored.reader, viewer, this.engine.graph.kinds());
  }
}
