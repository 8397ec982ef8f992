import type { ViewPatch, ViewState } from '@/components/data/view-state';

/** The oldest are forgotten, so that the URL stays within what the server takes. */
const REMEMBERED = 100;

/** One of the URL's lists, with or without an item. */
export function listWith(list: string | undefined, item: string, hasIt: boolean): string {
  const others = list?.split(',').filter((other) => other !== item) ?? [];
  return (hasIt ? [...others, item] : others).slice(-REMEMBERED).join();
}

/** What opens or closes one group, tree or stack, and leaves the others as they are. */
export function toggled({ open, closed }: ViewState, id: string, isOpen: boolean): ViewPatch {
  return { open: listWith(open, id, isOpen), closed: listWith(closed, id, !isOpen) };
}
