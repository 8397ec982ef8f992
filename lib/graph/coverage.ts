import { definedKindOf, factsOf } from '@/lib/model/objects/facts';
import { CRD } from '@/lib/model/objects/kinds';
import type { Coverage, CoverageState, KindCoverage } from '@/lib/model/source/coverage';
import { compareText, type GroupKind } from '@/lib/model/objects/ref';
import type { GraphView } from './view';

/** The coverage of the whole cluster, for a header or a report. */
export function summariseCoverage(graph: GraphView): Coverage {
  const unlistable = [
    ...graph.discovery().broken.map(({ apiVersion, message }) => ({ groupKind: apiVersion, message })),
    ...unservedKinds(graph)
      .filter((groupKind) => !graph.kind(groupKind))
      .map((groupKind) => ({
        groupKind,
        message: 'Its CRD serves no version, so what is stored cannot be listed.',
      })),
  ];
  const scopesByKind = graph
    .kinds()
    .filter((info) => info.watched)
    .map((info): KindCoverage[] => {
      const scopes = graph.coverages(info.groupKind);
      return scopes.length > 0 ? scopes : [{ groupKind: info.groupKind, state: 'syncing' }];
    });
  const scopes = scopesByKind.flat();
  const isLimited = graph.kinds().every((info) => !info.namespaced || !graph.coverage(info.groupKind));
  const namespaces = [...new Set(scopes.flatMap((scope) => scope.namespace ?? []))].sort();
  return {
    kinds: scopesByKind.length + unlistable.length,
    live: scopesByKind.filter((kind) => kind.every((scope) => scope.state === 'live')).length,
    syncing: scopesByKind.filter((kind) => kind.some((scope) => scope.state === 'syncing')).length,
    gaps: [
      ...unlistable.map((gap): KindCoverage => ({ ...gap, state: 'failed' })),
      ...scopes.filter(({ state }) => state !== 'live' && state !== 'syncing'),
    ].sort((a, b) => compareText(a.groupKind, b.groupKind)),
    namespaces: isLimited && namespaces.length > 0 ? namespaces : undefined,
  };
}

/** The kinds that may hold objects unseen in a namespace or, without one, anywhere. */
export function unseenKinds(graph: GraphView, namespace?: string): GroupKind[] {
  return [
    ...graph
      .kinds()
      .filter((info) => info.watched && (namespace === undefined || info.namespaced))
      .filter((info) => !graph.isLive(info.groupKind, namespace))
      .map((info) => info.groupKind),
    ...graph.discovery().broken.map(({ apiVersion }) => apiVersion),
  ].sort();
}

/** `Kind namespace`, for each scope in which one of these kinds is in that state. */
export function scopesIn(graph: GraphView, groupKinds: readonly GroupKind[], state: CoverageState): string[] {
  return groupKinds
    .flatMap((groupKind) => graph.coverages(groupKind))
    .flatMap((scope) => (scope.state === state ? `${scope.groupKind} ${scope.namespace ?? ''}` : []));
}

/** The kinds whose CRD serves no version. Their objects are still stored, and nobody can list them. */
export function unservedKinds(graph: GraphView): GroupKind[] {
  return graph.ofKind(CRD).flatMap((crd) => (factsOf(crd, 'crd')?.isUnserved ? definedKindOf(crd) : []));
}
