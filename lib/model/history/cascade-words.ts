import { counted } from '@/lib/model/text/sentence';
import type { Cascade } from './cascade';

export const HOW_TO_KNOW_WHO =
  'Kubernetes keeps that only in its audit events. Give them to Ownerscope with --audit-log or --audit-token.';

/** "2 Pods, 1 Secret and 3 more kinds". */
export function kindsIn({ kinds }: Pick<Cascade, 'kinds'>, limit = 3): string {
  const shown = kinds.slice(0, limit).map(({ kind, count }) => counted(count, kind));
  return (
    shown.join(', ') + (kinds.length > limit ? ` and ${counted(kinds.length - limit, 'more kind')}` : '')
  );
}

/** "with kubectl/v1.34.1, propagation Foreground": what is known beside the user. */
export function meansOf({ client, impersonator, propagation }: NonNullable<Cascade['by']>): string {
  return [
    client && `with ${client.split(' ', 1)[0] ?? ''}`,
    impersonator && `impersonated by ${impersonator}`,
    propagation && `propagation ${propagation}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Each with its depth, and after the one that brought it about. One whose parent is not among them is at the top. */
export function asTree<Member extends { object: { uid: string }; parent?: string }>(
  members: readonly Member[],
): { member: Member; depth: number }[] {
  const uids = new Set(members.map(({ object }) => object.uid));
  const children = Map.groupBy(members, ({ parent }) =>
    parent !== undefined && uids.has(parent) ? parent : '',
  );
  const under = (uid: string, depth: number): { member: Member; depth: number }[] =>
    (children.get(uid) ?? []).flatMap((member) => [
      { member, depth },
      ...under(member.object.uid, depth + 1),
    ]);
  return under('', 0);
}
