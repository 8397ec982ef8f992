import type { Propagation } from '@/lib/model/actions/action';
import type { Forecast } from '@/lib/model/actions/forecast';
import { CRD, NAMESPACE } from '@/lib/model/objects/kinds';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';

/** Each says only what the policy decides, since a finalizer or a controller may decide the rest. */
const POLICIES: Record<Propagation, string> = {
  Background:
    'It does not wait for its dependents, which follow once it has gone. This is what kubectl does.',
  Foreground: 'It waits until its blocking dependents have gone.',
  Orphan: 'Its dependents lose their reference to it first, so they do not follow it.',
};

/** The heading above the forecast of deleting one object. */
export function policyWords(object: Ref, propagation: Propagation, forecast?: Forecast): string {
  const groupKind = groupKindOf(object);
  if (groupKind === CRD) return 'Kubernetes ignores the policy for a CRD. Its instances are deleted first.';
  if (groupKind === NAMESPACE)
    return 'Its contents are deleted under every policy. The policy decides only for what names it as an owner.';
  const takesOthers = [forecast?.gone, forecast?.stuck, forecast?.uncertain, forecast?.afterwards?.gone].some(
    (list) => list?.some(({ uid }) => uid !== object.uid),
  );
  return propagation === 'Orphan' && takesOthers
    ? `${POLICIES.Orphan} What is tied to it in another way is listed below.`
    : POLICIES[propagation];
}
