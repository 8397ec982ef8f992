import type { Context } from '@/lib/graph/context';
import { endOf } from '@/lib/model/diagnosis/acceptance';
import type { DiagnosisSettings, IgnoreRule } from '@/lib/model/diagnosis/config';
import type { PastFinding } from '@/lib/model/diagnosis/past-finding';
import { matchGlob } from '@/lib/model/controllers/names';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';
import type { Draft } from './draft';
import { type Identified, keepIds } from './stable-ids';

type Subject = Pick<PastFinding, 'type' | 'causes'> & { id?: string };

function fits(pattern: string | undefined, ...texts: (string | undefined)[]): boolean {
  return (
    pattern === undefined ||
    texts.some((text) => text !== undefined && matchGlob(pattern, text) !== undefined)
  );
}

/** With the rules for this cluster alone. A dump's clock stands still, so a rule that has run out by ours goes here. */
export function settingsFor(name: string, settings: DiagnosisSettings): DiagnosisSettings {
  const ignore = settings.config?.ignore?.filter(
    ({ cluster, until }) => fits(cluster, name) && (until === undefined || endOf(until) > Date.now()),
  );
  return { ...settings, config: { ...settings.config, ignore } };
}

/** A rule that names a finalizer applies only if nothing else is a cause. */
function rulesFor(context: Context, subject: Subject): IgnoreRule[] {
  return (context.config.ignore ?? []).filter(
    ({ id, type, finalizer, until }) =>
      (id === undefined || id === subject.id) &&
      fits(type, subject.type) &&
      subject.causes.every((cause) => fits(finalizer, cause.finalizer)) &&
      (until === undefined || !context.passed(endOf(until))),
  );
}

function isMatchedBy(rules: readonly IgnoreRule[], object: Ref): boolean {
  return rules.some(
    ({ namespace, kind, name }) =>
      fits(namespace, object.kind === 'Namespace' ? object.name : object.namespace) &&
      fits(kind, object.kind, groupKindOf(object)) &&
      fits(name, object.name),
  );
}

/** Whether the rules would hide all of it. */
export function isIgnored(context: Context, finding: Subject & { objects: readonly Ref[] }): boolean {
  const rules = rulesFor(context, finding);
  return finding.objects.every((object) => isMatchedBy(rules, object));
}

/** Takes out the objects that a rule matches. */
export function withoutIgnored(context: Context, draft: Draft): Draft[] {
  const rules = rulesFor(context, draft);
  const affected =
    rules.length > 0 ? draft.affected.filter((object) => !isMatchedBy(rules, object)) : draft.affected;
  if (affected.length === draft.affected.length) return [draft];
  if (affected.length === 0) return [];
  const causes = draft.causes.filter((cause) => !isMatchedBy(rules, cause.object));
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

/** An id in a rule is the one that a scan gives, which depends on no earlier answer. */
export function withoutIgnoredIds<Found extends Identified>(context: Context, found: Found[]): Found[] {
  if (!context.config.ignore?.some(({ id }) => id !== undefined)) return found;
  const isHidden = keepIds([], found).map(({ finding, affected }) =>
    isIgnored(context, { ...finding, objects: affected }),
  );
  return found.filter((_, index) => !isHidden[index]);
}
