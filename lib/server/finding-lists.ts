import { LRUCache } from 'lru-cache';
import type { Cluster } from '@/lib/cluster/cluster';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { narrow } from '@/lib/diagnosis/findings/narrow';
import { lruOf } from '@/lib/model/lru';
import type { Viewer } from '@/lib/model/access/viewer';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { findingsEndpoint, headlinesEndpoint } from '@/lib/model/api/findings';
import { byIdentity } from '@/lib/model/by-identity';
import { isInForce } from '@/lib/model/diagnosis/acceptance';
import { type Finding, findingSchema } from '@/lib/model/diagnosis/finding';
import { headlineOf } from '@/lib/model/diagnosis/headline';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { Ref } from '@/lib/model/objects/ref';
import type { Ledger } from '@/lib/team/ledger';
import { pageOf } from './paging';
import { checkReached } from './reached';
import { revisionOf, revisionOfFinding } from './revision';

type Findings = typeof findingsEndpoint;
type Headlines = typeof headlinesEndpoint;
type Page = Omit<ResponseOf<Findings>, 'items'> & { items: Diagnosed[] };
type Tally = Pick<ResponseOf<Findings>, 'newCount' | 'acceptedCount'>;

/** A Namespace counts as being in itself. */
function placeOf({ kind, name, namespace }: Ref): string | undefined {
  return kind === NAMESPACE ? (namespace ?? name) : namespace;
}

const namespacesOf = byIdentity(({ affected }: Diagnosed) => new Set(affected.map(placeOf)));

/** The first object is the one to open, so those of other namespaces come last. */
function ledBy(namespaces: readonly string[] | undefined, { finding, affected }: Diagnosed): Finding {
  if (!namespaces) return finding;
  const { here = [], elsewhere = [] } = Object.groupBy(affected, (object) => {
    const place = placeOf(object);
    return place === undefined || namespaces.includes(place) ? 'here' : 'elsewhere';
  });
  return { ...finding, objects: [...here, ...elsewhere].slice(0, finding.objects.length) };
}

/** Every stream asks after every change, and most changes leave the findings as they were. */
const narrowings = byIdentity<readonly Diagnosed[], LRUCache<string, Diagnosed[]>>(() => lruOf(100));

function narrowed(found: Diagnosed, viewer: Viewer): Diagnosed[] {
  const seen = narrow(found, viewer.sees);
  if (!seen || seen === found) return seen ? [seen] : [];
  const { firstSeen, isNew, acceptance } = found.finding;
  const withheld = acceptance && { ...acceptance, reason: undefined };
  return [{ ...seen, finding: { ...seen.finding, firstSeen, isNew, acceptance: withheld } }];
}

const listsOf = byIdentity((all: readonly Diagnosed[]) => {
  const { open = [], accepted = [] } = Object.groupBy(all, ({ finding }) =>
    isInForce(finding.acceptance) ? 'accepted' : 'open',
  );
  return { open, accepted, new: open.filter(({ finding }) => finding.isNew) };
});

function tallyOf(all: readonly Diagnosed[]): Tally {
  const lists = listsOf(all);
  return { newCount: lists.new.length, acceptedCount: lists.accepted.length };
}

/** The findings of one cluster, as far as a viewer may see them. */
export class FindingLists {
  /** The rows of each list of headlines that was sent lately, by its revision. */
  private readonly sent = new LRUCache<string, string[]>({
    maxSize: 20_000,
    sizeCalculation: (rows) => rows.length + 1,
  });

  constructor(
    private readonly engine: Cluster,
    /** A dump has none. */
    private readonly ledger?: Ledger,
  ) {}

  /** The cluster has been read, and it is known what is accepted. */
  get isReady(): boolean {
    return this.engine.isReady() && !this.ledger?.isLoading;
  }

  /** Hears when they change with no change in the cluster. */
  subscribe(listener: () => void): () => void {
    return this.ledger?.subscribe(listener) ?? (() => undefined);
  }

  /** Worst first, accepted or not. */
  all(viewer: Viewer): readonly Diagnosed[] {
    const all = this.ledger?.marked() ?? this.engine.diagnosis.findings();
    if (!viewer.restricted) return all;
    const byRights = narrowings(all);
    const seen = byRights.get(viewer.revision()) ?? all.flatMap((found) => narrowed(found, viewer));
    byRights.set(viewer.revision(), seen);
    return seen;
  }

  /** Worst first, without those that are accepted. */
  diagnosed(viewer: Viewer): readonly Diagnosed[] {
    return listsOf(this.all(viewer)).open;
  }

  tally(viewer: Viewer): Tally {
    return tallyOf(this.all(viewer));
  }

  page(query: QueryOf<Findings>, viewer: Viewer): ResponseOf<Findings> {
    const page = this.matching(query, viewer);
    return { ...page, items: page.items.map((found) => ledBy(query.namespace, found)) };
  }

  async headlines(
    { since = '', ...query }: QueryOf<Headlines>,
    viewer: Viewer,
  ): Promise<ResponseOf<Headlines>> {
    const page = this.matching(query, viewer);
    const rights = viewer.revision();
    const earlier = new Map(this.sent.get(since)?.map((row, place) => [row, place]));
    const rows = page.items.map((found) => {
      const revision = revisionOf([revisionOfFinding(found), rights, query.namespace]);
      return { found, revision, place: earlier.get(revision) ?? -1 };
    });
    const revisions = rows.map(({ revision }) => revision);
    const revision = revisionOf(revisions);
    this.sent.set(revision, revisions);
    const items = rows
      .filter(({ place }) => place < 0)
      .map(async (row) => {
        const finding = ledBy(query.namespace, row.found);
        const seen = await viewer.redact(findingSchema, { ...finding, causes: finding.causes.slice(0, 1) });
        return { ...headlineOf(seen), revision: row.revision };
      });
    return { ...page, items: await Promise.all(items), places: rows.map(({ place }) => place), revision };
  }

  private matching(query: QueryOf<Findings>, viewer: Viewer): Page {
    const { type, severity, namespace, uid, accepted, only } = query;
    checkReached(this.engine);
    const matches = this.all(viewer).filter(
      (found) =>
        (type?.includes(found.finding.type) ?? true) &&
        (severity?.includes(found.finding.severity) ?? true) &&
        (namespace?.some((name) => namespacesOf(found).has(name)) ?? true) &&
        (uid === undefined || found.affected.some((object) => object.uid === uid)),
    );
    const listed = accepted && !only ? matches : listsOf(matches)[only ?? 'open'];
    const page = pageOf(listed, query, ({ finding }) => finding.id);
    return { ...page, ...tallyOf(matches), ready: this.isReady };
  }
}
