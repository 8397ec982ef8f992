import type { Detail } from '@/lib/model/diagnosis/detail';
import { type FindingType, severitySchema } from '@/lib/model/diagnosis/finding';
import type { Headline } from '@/lib/model/diagnosis/headline';

export const GROUP_NAMES = ['stuck', 'orphans', 'risk'] as const;
export type GroupName = (typeof GROUP_NAMES)[number];

/** The tabs of the findings list. `calm` is said when one is empty, and `about` says what would be there. */
export const GROUPS: Record<GroupName, { label: string; types: FindingType[]; calm: string; about: string }> =
  {
    stuck: {
      label: 'Stuck',
      types: ['stuck-deletion', 'collector-stalled'],
      calm: 'Nothing is stuck',
      about: 'A deletion that hangs appears here, with its cause.',
    },
    orphans: {
      label: 'Orphans',
      types: ['ownership-lost', 'invalid-owner', 'collected-again', 'stranded', 'orphan', 'leftover'],
      calm: 'No orphans',
      about: 'An object that lost its owner, names one wrongly, or was left behind appears here.',
    },
    risk: {
      label: 'At risk',
      types: ['dead-finalizer', 'dead-dependency', 'controller-fight'],
      calm: 'Nothing is at risk',
      about:
        'Dead finalizers on living objects appear here, with webhooks and APIs whose Service is gone, and controllers that undo each other.',
    },
  };

export interface FindingList {
  items: Headline[];
  total: number;
}
export type FindingLists = Record<GroupName, FindingList>;

export function groupOfFinding({ type }: Pick<Headline, 'type'>): GroupName {
  return GROUP_NAMES.find((name) => GROUPS[name].types.includes(type)) ?? 'stuck';
}

export function worstOf(findings: Headline[]): Headline | undefined {
  const rank = ({ severity }: Headline): number => severitySchema.options.indexOf(severity);
  return findings.toSorted((a, b) => rank(a) - rank(b))[0];
}

/** The finding that was clicked, or else the first that the selected object is in. */
export function currentOf<Listed extends { id: string }>(
  findings: Listed[],
  clicked: string | undefined,
  selected: Detail | undefined,
): Listed | undefined {
  return (
    findings.find(({ id }) => id === clicked) ??
    findings.find(({ id }) => selected?.findings.some((own) => own.id === id))
  );
}
