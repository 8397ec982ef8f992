import { type KindCoverage, LEFT_OUT } from '@/lib/model/source/coverage';
import { isKindNamed } from '@/lib/model/objects/kinds';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';
import type { Dump } from './dump';

/** The dump as a watch of only these namespaces, and without these kinds, would have seen the cluster. */
export function narrow(
  dump: Dump,
  {
    namespaces = [],
    excludeKinds = [],
  }: { namespaces?: readonly string[]; excludeKinds?: readonly string[] },
): Dump {
  const { kinds } = dump.discovery;
  const excluded = new Set(
    kinds
      .filter((info) => excludeKinds.some((name) => isKindNamed(info, name)))
      .map((info) => info.groupKind),
  );
  const keeps = (object: Ref): boolean =>
    !excluded.has(groupKindOf(object)) &&
    (namespaces.length === 0 || object.namespace === undefined || namespaces.includes(object.namespace));

  const narrowed = (coverage: KindCoverage[]): KindCoverage[] =>
    kinds.flatMap(({ groupKind, namespaced }): KindCoverage[] => {
      const scopes: KindCoverage[] = excluded.has(groupKind)
        ? [{ groupKind, ...LEFT_OUT }]
        : coverage.filter((scope) => scope.groupKind === groupKind);
      if (!namespaced || namespaces.length === 0) return scopes;
      return namespaces.flatMap((namespace) => {
        const scope =
          scopes.find((other) => other.namespace === namespace) ?? scopes.find((other) => !other.namespace);
        return scope ? { ...scope, namespace } : [];
      });
    });
  return {
    ...dump,
    coverage: narrowed(dump.coverage),
    ifWhole: dump.ifWhole && { ...dump.ifWhole, coverage: narrowed(dump.ifWhole.coverage) },
    records: dump.records.filter(keeps),
    probes: dump.probes.filter(({ object }) => keeps(object)),
    history: dump.history.filter(({ object }) => keeps(object)),
  };
}
