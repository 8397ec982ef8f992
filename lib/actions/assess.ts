import type { Action } from '@/lib/model/action';
import { NAMESPACE } from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import { code, say, type Sentence } from '@/lib/model/sentence';
import { type Assessment, refused, type Scene } from './assessment';
import { checkAdoption, checkRestoration } from './check-adoption';
import { checkDeletion } from './check-deletion';
import { checkFinalizerRemoval } from './check-finalizer';
import { checkRelease } from './check-release';

export interface Assessed extends Assessment {
  uid: string;
  target?: ObjectRecord;
}

function check(scene: Scene, action: Action, target: ObjectRecord): Assessment {
  switch (action.type) {
    case 'remove-finalizer':
      return checkFinalizerRemoval(scene, action, target);
    case 'adopt':
      return checkAdoption(scene, action, target);
    case 'restore':
      return checkRestoration(scene, target);
    case 'release':
    case 'unblock':
      return checkRelease(scene, action, target);
    case 'delete':
      return checkDeletion(scene, action, target);
  }
}

export function strandedRefusal(target: ObjectRecord): Sentence {
  return say`${target} is still stored, but its namespace ${code(target.namespace ?? '', target)} is gone, so the API server refuses every update. Create the namespace again, make this change, and then delete the namespace normally.`;
}

function outOfReach(scene: Scene, action: Action, target: ObjectRecord): Sentence | undefined {
  const { diagnosis } = scene;
  const { graph } = diagnosis;
  if (!scene.isCurrent(target)) {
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
export function assess(scene: Scene, action: Action, uid: string): Assessed {
  const target = scene.find(uid);
  if (!target)
    return { uid, ...refused(say`There is no object with the UID ${code(uid)}. It may have been deleted.`) };
  const assessment = check(scene, action, target);
  return { uid, target, ...assessment, refusal: assessment.refusal ?? outOfReach(scene, action, target) };
}
