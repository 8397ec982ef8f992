// The Leases and CRDs of a controller whose finalizer is, or would be, `dead`.
import { keyOf } from '@/lib/controllers/controller';
import { electionOf, holdersOf, reportOn } from '@/lib/controllers/elections';
import { isUnattended } from '@/lib/controllers/unattended';
import { type Uninstalled, uninstalledControllers } from '@/lib/controllers/uninstalled';
import { type Context, memoized } from '@/lib/graph/context';
import { definedKindOf } from '@/lib/model/objects/facts';
import { CRD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, compareRefs, refOf } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { definitionOf } from '@/lib/rules/requests/conversion';
import { mayBeManaged } from './absent-managers';
import { type Leftover, mayBeLeftover, type Origin } from './leftover';

/** The CRDs of one install are created within this time of each other. */
const ONE_INSTALL_MS = 30_000;

function originOf({ object }: Uninstalled): Origin {
  const name = say`controller ${code(object.name, object)}`;
  return { key: `controller ${keyOf({ object })}`, name, brief: say`Left by ${name}, which was uninstalled` };
}

export const originsByAccount = memoized((context): Partial<Record<string, Origin>> =>
  Object.fromEntries(
    uninstalledControllers(context).flatMap((gone) =>
      gone.accounts.map((account) => [account, originOf(gone)]),
    ),
  ),
);

function leftoverOf(
  context: Context,
  gone: Uninstalled,
  record: ObjectRecord,
  own: Pick<Leftover, 'evidence' | 'advice'>,
): Leftover[] {
  if (!mayBeLeftover(context, record) || mayBeManaged(context, record)) return [];
  const origin = originOf(gone);
  const evidence = new Map([...own.evidence, ...gone.evidence].map((item) => [item.summary, item]));
  const summary = say`${record} belonged to ${origin.name}, which was uninstalled.`;
  return [
    {
      object: refOf(record),
      reason: 'controller-gone',
      origin,
      summary,
      ...own,
      evidence: [...evidence.values()],
    },
  ];
}

function leasesOf(context: Context, gone: Uninstalled): Leftover[] {
  const advice: Sentence = gone.hasHolders
    ? say`Delete it once that controller's finalizers are cleared. This dashboard remembers what it showed, but ${code('ownerscope scan')} does not.`
    : say`Nothing needs it. A controller makes its own Lease when it starts.`;
  return gone.leases.flatMap(({ uid }) => {
    const [lease, election] = [context.graph.object(uid), electionOf(context, uid)];
    const isIdle = election?.lapsedAt !== undefined && holdersOf(context, uid).length === 0;
    return lease && isIdle
      ? leftoverOf(context, gone, lease, { evidence: [reportOn(election)], advice })
      : [];
  });
}

/** Those of its own kinds, and those of the same API group that came with them. */
function definitionsOf(context: Context, gone: Uninstalled): Leftover[] {
  const own = gone.ownKinds.flatMap((groupKind) => definitionOf(context, groupKind) ?? []);
  const cameWith = (crd: ObjectRecord): boolean =>
    own.some(
      (other) =>
        apiGroupOf(definedKindOf(other)) === apiGroupOf(definedKindOf(crd)) &&
        Math.abs(other.createdAt - crd.createdAt) <= ONE_INSTALL_MS,
    );
  const relatives = own.length > 0 ? context.graph.ofKind(CRD).filter(cameWith).sort(compareRefs) : [];
  const unattended = relatives.filter((crd) => isUnattended(context, definedKindOf(crd)));
  const advice = say`Deleting it deletes every object of its kind. Keep it if the controller is to be installed again.`;
  // Several controllers can share an API group.
  return unattended
    .filter((crd) => own.includes(crd) || unattended.length === relatives.length)
    .flatMap((crd) => {
      const tie = own.includes(crd)
        ? say`The finalizer of its objects was that controller's.`
        : say`It was installed with ${own[0] ?? ''}, in the same API group.`;
      return leftoverOf(context, gone, crd, {
        evidence: [tie, say`No installed workload has a role for its kind.`],
        advice,
      });
    });
}

export const controllerRemains = memoized((context): Leftover[] =>
  uninstalledControllers(context).flatMap((gone) => [
    ...leasesOf(context, gone),
    ...definitionsOf(context, gone),
  ]),
);
