import { type Finding, type FindingType, severitySchema } from '@/lib/model/diagnosis/finding';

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
  items: Finding[];
  total: number;
}
export type FindingLists = Record<GroupName, FindingList>;

export function groupOfFinding({ type }: Pick<Finding, 'type'>): GroupName {
  return GROUP_NAMES.find((name) => GROUPS[name].types.includes(type)) ?? 'stuck';
}

export function worstOf(findings: Finding[]): Finding | undefined {
  const rank = ({ severity }: Finding): number => severitySchema.options.indexOf(severity);
  return findings.toSorted((a, b) => rank(a) - rank(b))[0];
}

/** The finding that was clicked, or else the first that the selected object is in. */
export function currentOf(
  findings: Finding[],
  { finding, uid }: { finding?: string; uid?: string },
): Finding | undefined {
  return (
    findings.find(({ id }) => id === finding) ??
    findings.find(({ objects }) => objects.some((object) => object.uid === uid))
  );
}

/** The object to open for a finding. */
export function uidToOpen({ objects }: Finding): string | undefined {
  return objects.find((object) => !object.hidden)?.uid;
}
