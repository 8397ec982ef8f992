import { type FocusEvent, useEffect, useRef } from 'react';
import { DETAILS_ID } from '@/components/ui/skip-to-details';

/**
 * A fix that works takes its own button off the page, and the keyboard would have to start over from the top. The
 * focus goes to the details instead or, if those went too, to the first link in the centre. Returns the handler that
 * tells it where the focus is.
 */
export function useFocusRescue(): (event: FocusEvent<HTMLElement>) => void {
  const last = useRef<{ element: Element; panes: HTMLElement }>(undefined);
  useEffect(() => {
    const observer = new MutationObserver(() => {
      if (!last.current || last.current.element.isConnected || document.activeElement !== document.body)
        return;
      const { panes } = last.current;
      last.current = undefined;
      const heir = document.getElementById(DETAILS_ID) ?? panes.querySelector<HTMLElement>('[data-centre] a');
      heir?.focus({ preventScroll: true });
    });
    // The body, since a dialog holds the focus until it closes.
    observer.observe(document.body, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);
  return ({ target, currentTarget }) => {
    // React also reports a popover's focus, which returns to its button.
    if (!currentTarget.contains(target)) return;
    last.current = target.closest(`#${DETAILS_ID}, [data-centre]`)
      ? { element: target, panes: currentTarget }
      : undefined;
  };
}
