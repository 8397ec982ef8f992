import type { Ref } from '@/lib/model/objects/ref';
import { type Diagnosed, finish } from './findings';
import { briefOf } from './stuck';

/**
 * The finding as told to someone who sees only some objects: counted and worded from those alone. If they see none
 * of its causes the first is kept, and the caller redacts its name.
 */
export function narrow(diagnosed: Diagnosed, sees: (object: Ref) => boolean): Diagnosed | undefined {
  const affected = diagnosed.affected.filter(sees);
  if (affected.length === diagnosed.affected.length) return diagnosed;
  if (affected.length === 0) return undefined;
  const { id, type, severity, since, stale } = diagnosed.finding;
  const seen = diagnosed.causes.filter(({ object }) => sees(object));
  const causes = seen.length > 0 ? seen : diagnosed.causes.slice(0, 1);
  const brief = type === 'stuck-deletion' ? briefOf(causes, affected) : diagnosed.finding.brief;
  const [told] = finish({ type, severity, affected, causes, brief });
  return told && { ...told, finding: { ...told.finding, id, since, stale } };
}
