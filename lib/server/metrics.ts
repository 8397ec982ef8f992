import { collectDefaultMetrics, Counter, Gauge, type GaugeConfiguration, Registry } from 'prom-client';
import { summariseCoverage } from '@/lib/graph/coverage';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { findingTypeSchema, severitySchema } from '@/lib/model/diagnosis/finding';
import type { OpenCluster } from './open-cluster';
import type { Storage } from '@/lib/storage/storage';
import type { Clusters } from './clusters';
import type { Streams } from './stream/streams';

type Sample = [value: number, labels?: Record<string, string>];
type Description = Pick<GaugeConfiguration<string>, 'name' | 'help' | 'labelNames' | 'registers'>;

function findingCounts({ findings }: OpenCluster): Sample[] {
  const groups = Map.groupBy(
    findings.diagnosed(UNRESTRICTED),
    ({ finding }) => `${finding.type} ${finding.severity}`,
  );
  // The zeroes are there so that an alert sees a series fall, and not vanish.
  return findingTypeSchema.options.flatMap((type) =>
    severitySchema.options.map((severity): Sample => [
      groups.get(`${type} ${severity}`)?.length ?? 0,
      { type, severity },
    ]),
  );
}

function oldestStuckDeletion({ engine, findings }: OpenCluster): Sample[] {
  const now = engine.diagnosis.now();
  const oldest = findings
    .diagnosed(UNRESTRICTED)
    .filter(({ finding: { type } }) => type === 'stuck-deletion' || type === 'collector-stalled')
    .reduce((earliest, { finding: { since } }) => Math.min(earliest, since ? Date.parse(since) : now), now);
  return [[(now - oldest) / 1000]];
}

function kindsByState({ engine }: OpenCluster): Sample[] {
  const { live, syncing, gaps } = summariseCoverage(engine.graph);
  const kindsThatAre = (state: string): Sample => [
    new Set(gaps.filter((gap) => gap.state === state).map((gap) => gap.groupKind)).size,
    { state },
  ];
  return [
    [live, { state: 'live' }],
    [syncing, { state: 'syncing' }],
    ...['stale', 'forbidden', 'failed'].map(kindsThatAre),
  ];
}

/** Served without sign-in, so no label names an object, a namespace or a user. */
export class Metrics {
  readonly registry = new Registry();
  private readonly actions = new Counter(
    this.described('actions_total', 'Writes to objects, by outcome', ['type', 'outcome']),
  );
  private readonly messages = new Counter(
    this.described('notice_posts_total', 'Posts to --notify-url, by outcome', ['outcome']),
  );
  private hasProcessMetrics = false;

  constructor(
    private readonly clusters: Clusters,
    streams: Streams,
    storage: Storage,
  ) {
    this.gauge('findings', 'Findings now, other than accepted ones', ['type', 'severity'], findingCounts);
    this.gauge(
      'oldest_stuck_deletion_seconds',
      'Age of the oldest stuck deletion, or 0',
      [],
      oldestStuckDeletion,
    );
    this.gauge('kinds', 'Kinds by how well they are seen', ['state'], kindsByState);
    this.gauge('objects', 'Objects in the graph', [], ({ engine }) => [[engine.graph.objectCount]]);
    this.gauge('cluster_connected', '1 while the API server answers', [], ({ engine }) => [
      [Number(engine.connection.state === 'connected')],
    ]);
    this.gauge('storage_failing', '1 while writes to storage fail', [], () => [
      [Number(storage.trouble !== undefined)],
    ]);
    this.gauge('streams', 'Open event streams', [], (cluster) => [[streams.countOf(cluster)]]);
    this.sampled(
      Counter,
      this.described('watch_restarts_total', 'Watches begun again after a failure', []),
      (cluster) => [[cluster.watchRestarts]],
    );
  }

  countAction(cluster: string, type: string, outcome: string): void {
    this.actions.inc({ cluster, type, outcome });
  }

  countPost(cluster: string, outcome: string): void {
    this.messages.inc({ cluster, outcome });
  }

  text(): Promise<string> {
    // Sampling the event loop wakes the process a hundred times a second, so it waits for someone to ask.
    if (!this.hasProcessMetrics) collectDefaultMetrics({ register: this.registry });
    this.hasProcessMetrics = true;
    return this.registry.metrics();
  }

  private described(name: string, help: string, labels: string[]): Description {
    return {
      name: `ownerscope_${name}`,
      help,
      labelNames: ['cluster', ...labels],
      registers: [this.registry],
    };
  }

  /** Read from each live cluster when it is scraped. */
  private sampled(
    Type: typeof Gauge | typeof Counter,
    description: Description,
    read: (cluster: OpenCluster) => Sample[],
  ): void {
    const metric = new Type({
      ...description,
      collect: () => {
        metric.reset();
        for (const cluster of this.clusters.all()) {
          if (!cluster.isWatched || cluster.mode !== 'live') continue;
          for (const [value, own] of read(cluster)) metric.inc({ cluster: cluster.name, ...own }, value);
        }
      },
    });
  }

  private gauge(
    name: string,
    help: string,
    labels: string[],
    read: (cluster: OpenCluster) => Sample[],
  ): void {
    this.sampled(Gauge, this.described(name, help, labels), read);
  }
}
