import { summariseCoverage } from '@/lib/graph/coverage';
import type { GraphView } from '@/lib/graph/view';
import type { ClusterItem } from '@/lib/model/api/clusters';
import type { Coverage } from '@/lib/model/source/coverage';
import { findingTypeSchema, severitySchema } from '@/lib/model/diagnosis/finding';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { messageOf } from '@/lib/model/errors/problem';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import type { OpenCluster } from './open-cluster';
import { blindViewer } from './viewers';

function tally<Key extends string>(keys: readonly Key[], items: readonly Key[]): Record<Key, number> {
  const counts = Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
  for (const item of items) counts[item] += 1;
  return counts;
}

function seenBy(viewer: Viewer, graph: GraphView): Pick<ClusterItem, 'objectCount' | 'coverage'> {
  const coverage: Coverage = summariseCoverage(graph);
  if (!viewer.restricted) return { objectCount: graph.objectCount, coverage };
  const scopes = [...graph.census()].filter(({ groupKind, namespace }) =>
    viewer.seesKind(groupKind, namespace),
  );
  const namespaces = new Set(scopes.map(({ namespace }) => namespace));
  const ownNamespaces = viewer.seesKind(NAMESPACE) ? [] : graph.ofKind(NAMESPACE).filter(viewer.sees);
  return {
    objectCount: scopes.reduce((sum, { count }) => sum + count, ownNamespaces.length),
    coverage: {
      ...coverage,
      // The API server's message may name a Service or an account in any namespace.
      gaps: coverage.gaps
        .filter(({ namespace }) => namespace === undefined || namespaces.has(namespace))
        .map(({ groupKind, namespace, state }) => ({ groupKind, namespace, state })),
      namespaces: coverage.namespaces?.filter((namespace) => namespaces.has(namespace)),
    },
  };
}

function clusterItem(cluster: OpenCluster, viewer: Viewer): ClusterItem {
  const { name, mode, engine, isWatched, readOnly } = cluster;
  const findings = cluster.findings.diagnosed(viewer).map(({ finding }) => finding);
  return {
    name,
    mode,
    watched: isWatched,
    connection: engine.connection,
    ready: isWatched && cluster.findings.isReady,
    readOnly,
    now: new Date(engine.diagnosis.now()).toISOString(),
    ...seenBy(viewer, engine.graph),
    findingCounts: tally(
      severitySchema.options,
      findings.map(({ severity }) => severity),
    ),
    findingCountsByType: tally(
      findingTypeSchema.options,
      findings.map(({ type }) => type),
    ),
    restricted: viewer.restricted,
    hasHistory: cluster.hasHistory,
    dump: cluster.report,
  };
}

/** Never rejects: where rights cannot be checked, the item says so and counts nothing. */
export async function statusFor(
  cluster: OpenCluster,
  caller: Caller,
  check: Promise<Viewer> = cluster.viewerFor(caller),
): Promise<{ item: ClusterItem; viewer: Viewer }> {
  try {
    const viewer = await check;
    return { item: clusterItem(cluster, viewer), viewer };
  } catch (error) {
    const viewer = blindViewer(caller);
    const item = clusterItem(cluster, viewer);
    if (item.connection.state === 'connected')
      item.connection = { state: 'unreachable', message: messageOf(error) };
    return { item, viewer };
  }
}
