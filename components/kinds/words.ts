import type { KindEdge } from '@/lib/model/api/summaries';
import { kindNameOf } from '@/lib/model/objects/ref';
import { counted, formatCount, plural } from '@/lib/model/text/sentence';

export function titleOf({
  owner,
  dependent,
  count,
}: Pick<KindEdge, 'owner' | 'dependent' | 'count'>): string {
  return `${plural(kindNameOf(owner))} own ${counted(count, kindNameOf(dependent))}`;
}

/** "all as controller, 2 blocking". */
export function flagsOf({ count, controller, blocking }: KindEdge): string {
  const share = (some: number): string => (some === 0 ? 'none' : some === count ? 'all' : formatCount(some));
  return `${share(controller)} as controller, ${share(blocking)} blocking`;
}
