// Which objects an uninstall may delete. A wrong yes deletes another project's or another team's, so each doubt is a no.
import { isNamedAfter } from '@/lib/controllers/domains';
import { FIT, isAccount, rightOf, rightsOver } from '@/lib/controllers/rights';
import type { Context } from '@/lib/graph/context';
import { definedKindOf } from '@/lib/model/objects/facts';
import { CRD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, compareRefs, type GroupKind } from '@/lib/model/objects/ref';
import { TOOLS } from '@/lib/model/relations/manages';
import type { Duty, Reliance } from './reliance';

/** Kubernetes' own custom kinds, such as Gateways, which any number of controllers implement. */
const STANDARD_GROUP = /(^|\.)k8s\.io$/;

/** A CRD of which some objects, or all, are its own. */
export interface OwnKind {
  crd: ObjectRecord;
  groupKind: GroupKind;
  /** The answer for a namespace stands for the whole run, although the finalizers that it rests on go. */
  isOwnIn(namespace: string | undefined): boolean;
}

function isOwnThere(
  context: Context,
  reliance: Reliance,
  crd: ObjectRecord,
  duties: Duty[],
  namespace?: string,
): boolean {
  const groupKind = definedKindOf(crd);
  const target = { groupKind, namespace };
  const there = duties.filter(({ group }) => namespace === undefined || group.namespace === namespace);
  const isNamesake = ({ group }: Duty): boolean => isNamedAfter(group.finalizer, apiGroupOf(groupKind));
  const ofOthers = there.filter(
    ({ judgement }) => judgement.verdict !== 'dead' && judgement.controller && !reliance.isOurs(judgement),
  );
  const isOfOthers = (account: string): boolean =>
    context.graph.indexed('workloadAccounts', account).some(({ uid }) => !reliance.uids.has(uid));
  const rivals = rightsOver(context, target).filter(
    ({ subject }) => isAccount(subject) && isOfOthers(subject),
  );
  if (ofOthers.some(isNamesake)) return false;
  // That it removes the kind's own finalizer outweighs the rights of a sibling on its account.
  if (there.some((duty) => isNamesake(duty) && reliance.isOurs(duty.judgement)))
    return rivals.every(({ subject, fit }) => fit !== FIT.status || reliance.accounts.has(subject));

  const fits = [...reliance.accounts].map((account) => rightOf(context, account, target)?.fit ?? FIT.none);
  const isClaimed = reliance.uids.has(crd.uid)
    ? fits.some((fit) => fit > FIT.none)
    : fits.includes(FIT.status) && TOOLS.every(({ read }) => !read(crd));
  return (
    isClaimed && ofOthers.length === 0 && rivals.every(({ fit }) => fit !== FIT.status && fit !== FIT.group)
  );
}

export function ownKindsOf(context: Context, reliance: Reliance): OwnKind[] {
  const duties = Map.groupBy(reliance.allDuties(), ({ group }) => group.groupKind);
  return context.graph
    .ofKind(CRD)
    .sort(compareRefs)
    .flatMap((crd) => {
      const groupKind = definedKindOf(crd);
      if (STANDARD_GROUP.test(apiGroupOf(groupKind))) return [];
      const answers = new Map<string | undefined, boolean>();
      const isOwnIn = (namespace: string | undefined): boolean => {
        const isOwn =
          answers.get(namespace) ??
          isOwnThere(context, reliance, crd, duties.get(groupKind) ?? [], namespace);
        answers.set(namespace, isOwn);
        return isOwn;
      };
      const places = new Set(context.graph.ofKind(groupKind).map(({ namespace }) => namespace));
      return [...(places.size > 0 ? places : [undefined])].filter(isOwnIn).length > 0
        ? { crd, groupKind, isOwnIn }
        : [];
    });
}
