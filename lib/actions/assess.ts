import type { Action } from '@/lib/model/actions/action';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { type Assessment, refused, type CheckContext } from './assessment';
import { checkAdoption, checkRestoration } from './check-adoption';
import { checkDeletion } from './check-deletion';
import { checkFinalizerRemoval } from './check-finalizer';
import { checkRelease } from './check-release';

export interface Assessed extends Assessment {
  uid: string;
  target?: ObjectRecord;
}

function check(checks: CheckContext, action: Action, target: ObjectRecord): Assessment {
  switch (action.type) {
    case 'remove-finalizer':
      return checkFinalizerRemoval(checks, action, target);
    case 'adopt':
      return checkAdoption(checks, action, target);
    case 'restore':
      return checkRestoration(checks, target);
    case 'release':
    case 'unblock':
      return checkRelease(checks, action, target);
    case 'delete':
      return checkDeletion(checks, action, target);
  }
}

export function strandedRefusal(target: ObjectRecord): Sentence {
  return say`${target} is still stored, but its namespace ${code(target.namespace ?? '', target)} is gone, so the API server refuses every update. Create the namespace again, make this change, and then delete the namespace normally.`;
}

function outOfReach(checks: CheckContext, action: Action, target: ObjectRecord): Sentence | undefined {
  const { diagnosis } = checks;
  const { graph } = diagnosis;
  if (!checks.isCurrent(target)) {
    return say`What is known of ${target} may be out of date, because its kind is not being watched right now. Try again once it is live.`;
  }
  const isStranded =
    target.namespace !== undefined &&
    !graph.named(NAMESPACE, undefined, target.namespace) &&
    graph.isLive(NAMESPACE, target.namespace) &&
    diagnosis.findingsOf(target.uid).some(({ finding }) => finding.type === 'stranded');
  return isStranded && action.type !== 'delete' ? strandedRefusal(target) : undefined;
}

/** Every check that needs only the graph, for one object as it is now. */
export function assess(checks: CheckContext, action: Action, uid: string): Assessed {
  const target = checks.find(uid);
  if (!target) {
    const deleted = checks.findDeleted(uid);
    const why = deleted
      ? say`${deleted} has already gone.`
      : say`There is no such object in sight. It may have been deleted.`;
    return { uid, ...refused(why) };
  }
  const assessment = check(checks, action, target);
  return { uid, target, ...assessment, refusal: assessment.refusal ?? outOfReach(checks, action, target) };
}
