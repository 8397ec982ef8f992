import type { Action } from '@/lib/model/actions/action';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { code, counted, say, type Sentence } from '@/lib/model/text/sentence';
import { namedBy } from './adoption-rules';
import type { CheckContext } from './assessment';

/** Of the Event that a write leaves on its object. */
export const EVENT_REASONS: Record<Action['type'], string> = {
  'remove-finalizer': 'FinalizerRemoved',
  adopt: 'Adopted',
  restore: 'OwnershipRestored',
  release: 'Released',
  unblock: 'Unblocked',
  delete: 'Deleted',
};

const MANNERS = { Background: '', Foreground: ' in the foreground', Orphan: ', orphaning the dependents' };

export function targetsOf(targets: readonly Ref[]): Sentence {
  const [first] = targets;
  if (!first) return say`an object`;
  if (targets.length === 1) return say`${first}`;
  return say`${counted(targets.length, targets.every(({ kind }) => kind === first.kind) ? first.kind : 'object')}`;
}

function ownerOf(checks: CheckContext, uid: string, [first]: readonly ObjectRecord[]): Sentence {
  const reference = first?.owners.find((owner) => owner.uid === uid);
  const owner = checks.find(uid) ?? (first && reference && namedBy(checks.diagnosis.graph, first, reference));
  return owner ? say`${owner}` : say`an object`;
}

/** "Remove finalizer db.example.com/cleanup from Database orders". */
export function titleOf(checks: CheckContext, action: Action, targets: readonly ObjectRecord[]): Sentence {
  const objects = targetsOf(targets);
  switch (action.type) {
    case 'remove-finalizer':
      return say`Remove finalizer ${code(action.finalizer)} from ${objects}`;
    case 'adopt':
      return say`Make ${ownerOf(checks, action.ownerUid, targets)} ${action.controller ? 'the controller' : 'an owner'} of ${objects}`;
    case 'restore':
      return say`Restore what was stripped from ${objects}`;
    case 'release':
      return say`Release ${objects} from ${ownerOf(checks, action.ownerUid, targets)}`;
    case 'unblock':
      return say`Stop ${objects} from blocking ${ownerOf(checks, action.ownerUid, targets)}`;
    case 'delete':
      return say`Delete ${objects}${MANNERS[action.propagation]}`;
  }
}

/** The object's name where that can be typed, so that it is the object that gets confirmed and not the dialog. */
export function phraseFor(targets: readonly ObjectRecord[]): string {
  const name = targets.length === 1 ? targets[0]?.name : undefined;
  return name !== undefined && /^[!-~]+$/.test(name)
    ? name
    : `${targets.length} ${targets.length === 1 ? 'object' : 'objects'}`;
}
