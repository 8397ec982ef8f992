import type { Dump } from '@/lib/dump/dump';
import type { KubeClient } from '@/lib/kube/connect/client';
import { fields, text } from '@/lib/kube/connect/json';
import { listPages } from '@/lib/kube/watch/list';
import { collectionPath } from '@/lib/kube/connect/paths';
import { projectFacts } from '@/lib/kube/project/facts';
import { type Facts, isOnDemand } from '@/lib/model/objects/facts';
import type { KindInfo } from '@/lib/model/objects/kinds';
import { messageOf } from '@/lib/model/errors/problem';
import { mayReportConditions } from '@/lib/model/objects/record';
import { compareRefs, refOf } from '@/lib/model/objects/ref';
import type { Cluster } from './cluster';

async function listFacts(
  client: KubeClient,
  kind: KindInfo,
  namespace?: string,
): Promise<Map<string, Facts | undefined>> {
  const facts = new Map<string, Facts | undefined>();
  for await (const { objects, startsOver } of listPages(client, {
    path: collectionPath(kind, namespace),
    metadataOnly: false,
  })) {
    if (startsOver) facts.clear();
    for (const object of objects) {
      facts.set(text(fields(object.metadata).uid) ?? '', projectFacts(object, kind.groupKind));
    }
  }
  return facts;
}

function snapshotOf({ graph, diagnosis }: Cluster): Dump {
  const records = [...graph.everything()].sort(compareRefs);
  const kinds = graph.kinds();
  return {
    capturedAt: diagnosis.now(),
    discovery: { ...graph.discovery(), kinds },
    coverage: kinds.flatMap(({ groupKind }) => graph.coverages(groupKind)),
    records,
    probes: diagnosis.wants().flatMap((want) => {
      const result = want.type === 'probe' && graph.probe(want);
      return result ? { object: refOf(want.object), operation: want.operation, result } : [];
    }),
    holds: diagnosis.wants().flatMap((want) => {
      const hold = want.type === 'hold' && graph.hold(want);
      return hold && (hold.remark ?? hold.refusal)
        ? { uid: want.object.uid, finalizer: want.finalizer, ...hold }
        : [];
    }),
    history: records.flatMap(({ uid }) => graph.history(uid)),
  };
}

/** All that a ready cluster knows, with the facts that it fetches only on demand: a dump cannot ask later. */
export async function capture(cluster: Cluster, client: KubeClient): Promise<Dump> {
  const dump = snapshotOf(cluster);
  const reporting = new Set(
    dump.records.flatMap((record) => (!record.facts && mayReportConditions(record) ? record.groupKind : [])),
  );
  for (const [index, scope] of dump.coverage.entries()) {
    const isNeeded = isOnDemand(scope.groupKind);
    const kind = (isNeeded || reporting.has(scope.groupKind)) && cluster.graph.kind(scope.groupKind);
    if (!kind || scope.state !== 'live') continue;
    try {
      const facts = await listFacts(client, kind, scope.namespace);
      dump.records = dump.records.flatMap((record) => {
        if (record.groupKind !== kind.groupKind || (scope.namespace ?? record.namespace) !== record.namespace)
          return record;
        // What the list lacks has gone since the snapshot.
        return facts.has(record.uid) ? { ...record, facts: facts.get(record.uid) } : [];
      });
    } catch (error) {
      // Without its conditions a custom resource is still whole to diagnosis, and only its health is not known.
      if (isNeeded) dump.coverage[index] = { ...scope, state: 'failed', message: messageOf(error) };
    }
  }
  return dump;
}
