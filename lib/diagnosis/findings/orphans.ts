import { causeOf, deleteFix } from '@/lib/rules/cause';
import { hasSettled, memoized } from '@/lib/graph/context';
import { gathered } from '@/lib/graph/gathered';
import { emptyingSince } from '@/lib/rules/containers/namespace';
import { isNamespaceGone } from '@/lib/rules/requests/refusals';
import type { Fix } from '@/lib/model/actions/action';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { CLAIM } from '@/lib/model/objects/kinds';
import { isTerminating } from '@/lib/model/objects/record';
import { kindNameOf } from '@/lib/model/objects/ref';
import { code, say } from '@/lib/model/text/sentence';
import { type Draft, draftsByKey } from './draft';
import { expectationOf } from './likely-owners';

const orphanCause = memoized((context, uid): Cause | undefined => {
  const record = context.graph.object(uid);
  if (!record || isTerminating(record) || !context.graph.isLive(record.groupKind, record.namespace))
    return undefined;
  const expectation = expectationOf(context, record);
  const isLeftover =
    emptyingSince(context, record.namespace) !== undefined || isNamespaceGone(context, record.namespace);
  if (!expectation || isLeftover || !hasSettled(context, uid)) return undefined;

  const { ownerKinds, ownerName, sign, likely } = expectation;
  const kind = ownerKinds.map(kindNameOf).join(' or ');
  const restore = record.labels['velero.io/restore-name'];
  const why = restore
    ? say` The Velero restore ${code(restore, record)} brought it back without its references.`
    : '';
  const best = likely[0]?.owner;
  const adoption: Fix[] = best
    ? [
        {
          label: 'Adopt',
          action: {
            type: 'adopt',
            uids: [uid],
            ownerUid: best.uid,
            controller: true,
            blockOwnerDeletion: true,
          },
        },
      ]
    : [];
  return causeOf(
    'missing-owner',
    record,
    say`${record} has no owner, although a ${kind} should own it: ${sign}.${why}`,
    {
      shared: `${record.namespace ?? ''}/${record.kind}/${kind}/${ownerName ?? ''}`,
      advice: best
        ? say`${best} is its likeliest owner.`
        : say`If it was not left on purpose, create its ${kind} again or delete it. Built-in controllers adopt what their selector matches.`,
      fixes: [...adoption, ...(record.groupKind === CLAIM ? [] : [deleteFix(record)])],
    },
  );
});

export const orphanCauses = gathered('ownerlessShards', (context, { uid }) => orphanCause(context, uid));

export const orphans = memoized((context): Draft[] =>
  draftsByKey(orphanCauses.all(context), ({ fixes }) => ({
    type: 'orphan',
    severity: 'info',
    brief:
      fixes[0]?.action.type === 'adopt'
        ? say`No owner, but a likely one exists`
        : say`Made by a controller, but has no owner`,
  })),
);
