// A VolumeAttributesClass outlasts its users: `isBeingUsed` in pkg/controller/volume/vacprotection.
import { factsOf } from '@/lib/model/objects/facts';
import { CLAIM, VOLUME } from '@/lib/model/objects/kinds';
import { say } from '@/lib/model/text/sentence';
import { causeOf } from '@/lib/rules/cause';
import type { Guard } from '@/lib/rules/rule';
import { onUser } from './users';

const USERS = [VOLUME, CLAIM];

export const attributesClassProtection: Guard = {
  handles: (_, finalizer) => finalizer === 'kubernetes.io/vac-protection',

  awaitedKinds: USERS,

  awaited: ({ graph }, { name }) =>
    USERS.flatMap((groupKind) => graph.ofKind(groupKind)).filter((user) =>
      (factsOf(user, 'volume') ?? factsOf(user, 'claim'))?.attributesClasses.includes(name),
    ),

  explain: (context, attributesClass, users) =>
    users.map((user) =>
      onUser(
        context,
        user,
        causeOf('class-in-use', user, say`${attributesClass} is in use by ${user}.`, {
          shared: attributesClass.uid,
          permanent: true,
          advice: say`Move it to another class, or delete it.`,
        }),
      ),
    ),
};
