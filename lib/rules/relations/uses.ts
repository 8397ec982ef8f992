// A guard finalizer waits while the object is in use. `USES` says by what.
import { namedBy, naming } from '@/lib/graph/uses';
import { isTerminating } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { type Use, USES } from '@/lib/model/relations/uses';
import { causeOf, deleteFix } from '@/lib/rules/cause';
import type { Guard } from '@/lib/rules/rule';
import { onUser } from '@/lib/rules/storage/users';

function guardFor(use: Use): Guard {
  const { isDeletedAlong, needsOwner } = use;
  return {
    handles: (holder, finalizer) =>
      use.finalizers.includes(finalizer) &&
      (use.waitsForNamed === true || (use.to ?? holder.groupKind) === holder.groupKind),
    isOutside: true,
    mayBeForced: isDeletedAlong,
    awaitedKinds: use.waitsForNamed ? [] : [use.from],
    awaited: (context, holder) =>
      needsOwner && holder.owners.length === 0
        ? []
        : (use.waitsForNamed ? namedBy : naming)(context.graph, holder, use),
    work(client, _, awaited) {
      for (const record of isDeletedAlong ? awaited : [])
        client.later(record, (current) => client.delete(current));
    },
    explain: (context, holder, users) =>
      users
        .filter((user) => !isDeletedAlong || isTerminating(user))
        .map((user) => {
          const summary = say`${user} ${use.words} ${holder}, which is protected for as long as that lasts.`;
          const advice = say`Delete ${user} or let it finish, if ${holder} really is to go.`;
          return onUser(
            context,
            user,
            causeOf('in-use', user, summary, { permanent: !use.unless, advice, fixes: [deleteFix(user)] }),
          );
        }),
  };
}

export const useGuards: Guard[] = USES.map(guardFor);
