import { LRUCache } from 'lru-cache';
import type { Cluster } from '@/lib/cluster/cluster';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { narrow } from '@/lib/diagnosis/findings/narrow';
import type { Viewer } from '@/lib/model/access/viewer';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { findingsEndpoint } from '@/lib/model/api/findings';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { Ref } from '@/lib/model/objects/ref';
import { pageOf } from './paging';
import { checkReached } from './reached';
import { byIdentity } from './revision';

type Findings = typeof findingsEndpoint;

/** A Namespace counts as being in itself. */
function placeOf({ kind, name, namespace }: Ref): string | undefined {
  return kind === NAMESPACE ? (namespace ?? name) : namespace;
}

const namespacesOf = byIdentity(({ affected }: Diagnosed) => new Set(affected.map(placeOf)));

/** The first object is the one to open, so those of other namespaces come last. */
function ledBy(namespaces: readonly string[], { finding, affected }: Diagnosed): Finding {
  const { here = [], elsewhere = [] } = Object.groupBy(affected, (object) => {
    const place = placeOf(object);
    return place === undefined || namespaces.includes(place) ? 'here' : 'elsewhere';
  });
  return { ...finding, objects: [...here, ...elsewhere].slice(0, finding.objects.length) };
}

/** Every stream asks after every change, and most changes leave the findings as they were. */
const narrowings = byIdentity<readonly Diagnosed[], LRUCache<string, Diagnosed[]>>(
  () => new LRUCache({ max: 100 }),
);

/** The findings of one cluster, as far as a viewer may see them. */
export class FindingLists {
  constructor(private readonly engine: Cluster) {}

  /** Worst first. */
  diagnosed(viewer: Viewer): readonly Diagnosed[] {
    const all = this.engine.diagnosis.findings();
    if (!viewer.restricted) return all;
    const byRights = narrowings(all);
    const seen = byRights.get(viewer.revision()) ?? all.flatMap((found) => narrow(found, viewer.sees) ?? []);
    byRights.set(viewer.revision(), seen);
    return seen;
  }

  page({ type, severity, namespace, ...paging }: QueryOf<Findings>, viewer: Viewer): ResponseOf<Findings> {
    checkReached(this.engine);
    const matches = this.diagnosed(viewer)
      .filter((found) => namespace?.some((name) => namespacesOf(found).has(name)) ?? true)
      .map((found) => (namespace ? ledBy(namespace, found) : found.finding))
      .filter(
        (finding) => (type?.includes(finding.type) ?? true) && (severity?.includes(finding.severity) ?? true),
      );
    return { ...pageOf(matches, paging), ready: this.engine.isReady() };
  }
}
