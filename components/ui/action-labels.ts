import type { Action } from '@/lib/model/actions/action';

interface Labels {
  verb: string;
  /** Over the forecast. */
  heading: string;
  destructive: boolean;
}

export const ACTION_LABELS: Record<Action['type'], Labels> = {
  'remove-finalizer': { verb: 'Remove finalizer', heading: 'If you remove it', destructive: true },
  adopt: { verb: 'Adopt', heading: 'With the new reference', destructive: false },
  restore: { verb: 'Restore', heading: 'If you put them back', destructive: false },
  release: { verb: 'Drop the reference', heading: 'If you drop the reference', destructive: false },
  unblock: { verb: 'Unblock', heading: 'If you unblock it', destructive: false },
  delete: { verb: 'Delete', heading: 'If you delete it', destructive: true },
};

/** On a dump nothing is written, and the button must not suggest otherwise. */
export function buttonLabel(label: string, rehearsal: boolean | undefined): string {
  return rehearsal ? `Rehearse: ${label.charAt(0).toLowerCase()}${label.slice(1)}` : label;
}
