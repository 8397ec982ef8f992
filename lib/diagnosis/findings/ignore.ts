import type { IgnoreRule } from '@/lib/model/diagnosis/config';
import { matchGlob } from '@/lib/model/controllers/names';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';
import type { Draft } from './draft';

function fits(pattern: string | undefined, ...texts: (string | undefined)[]): boolean {
  return (
    pattern === undefined ||
    texts.some((text) => text !== undefined && matchGlob(pattern, text) !== undefined)
  );
}

/** Takes out the objects that a rule matches. A rule that names a finalizer applies only if nothing else is a cause. */
export function withoutIgnored(draft: Draft, rules: readonly IgnoreRule[]): Draft[] {
  const applying = rules.filter(
    ({ type, finalizer }) =>
      fits(type, draft.type) && draft.causes.every((cause) => fits(finalizer, cause.finalizer)),
  );
  const isIgnored = (object: Ref): boolean =>
    applying.some(
      ({ namespace, kind, name }) =>
        fits(namespace, object.kind === 'Namespace' ? object.name : object.namespace) &&
        fits(kind, object.kind, groupKindOf(object)) &&
        fits(name, object.name),
    );
  const affected =
    applying.length > 0 ? draft.affected.filter((object) => !isIgnored(object)) : draft.affected;
  if (affected.length === draft.affected.length) return [draft];
  if (affected.length === 0) return [];
  const causes = draft.causes.filter((cause) => !isIgnored(cause.object));
  return [
    {
      ...draft,
      affected,
      causes: causes.length > 0 ? causes : draft.causes,
      title: undefined,
      summary: undefined,
    },
  ];
}
