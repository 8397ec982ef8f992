import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { SentenceText } from '@/components/ui/sentence-text';
import { SkipToDetails } from '@/components/ui/skip-to-details';
import { formatDay, formatMoment } from '@/components/ui/time';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import { ViewLink } from '@/components/ui/view-link';
import { isInForce } from '@/lib/model/diagnosis/acceptance';
import type { Severity } from '@/lib/model/diagnosis/finding';
import type { Headline } from '@/lib/model/diagnosis/headline';
import { counted } from '@/lib/model/text/sentence';
import { groupOfFinding } from './groups';
import { REASONS } from '@/lib/model/diagnosis/reasons';
import { FINDING_TYPES, SEVERITY_TONES } from './words';

const BARS: Record<Severity, string> = {
  critical: 'before:bg-bad-solid',
  warning: 'before:bg-warn-solid',
  info: 'before:bg-wire',
};

function CauseBadge({ finding: { type, severity, cause } }: { finding: Headline }): ReactNode {
  if (cause?.verdict) {
    const { verdict, basis } = cause;
    const words = verdict === 'unknown' ? verdict : `controller ${verdict}`;
    return <VerdictBadge verdict={verdict}>{basis === 'target-gone' ? 'target gone' : words}</VerdictBadge>;
  }
  const words =
    cause && type === 'stuck-deletion' ? REASONS[cause.reason].label : FINDING_TYPES[type].toLowerCase();
  return <Badge tone={SEVERITY_TONES[severity]}>{words}</Badge>;
}

function StandingBadge({ finding: { isNew, firstSeen = '', acceptance } }: { finding: Headline }): ReactNode {
  if (!acceptance) return isNew && <Badge title={`First seen ${formatMoment(firstSeen)}`}>new</Badge>;
  const { lapsed, until } = acceptance;
  if (lapsed) return <Badge tone="warn">{lapsed === 'worse' ? 'got worse' : 'acceptance expired'}</Badge>;
  return <Badge>accepted{until && ` until ${formatDay(until)}`}</Badge>;
}

/** Stable, so that React calls it only when a row becomes the current one. */
function bringIntoView(row: HTMLLIElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

export function FindingRow({ finding, current }: { finding: Headline; current: boolean }): ReactNode {
  const { canOpen, mode } = useWorkspace();
  const { id, type, title, brief, since, severity, uid, namespace } = finding;
  const { objectCount, namespaceCount, acceptance } = finding;
  const content = (
    <>
      <span className="flex justify-between gap-3">
        <span className="line-clamp-2 font-semibold">
          <span className="sr-only">{severity}: </span>
          <SentenceText sentence={title} plain />
        </span>{' '}
        <span className="text-muted">{since && <Age since={since} ageUnknown={finding.ageUnknown} />}</span>
      </span>{' '}
      <span className="mt-0.5 line-clamp-3 text-body">
        <SentenceText sentence={brief} plain />
      </span>{' '}
      {isInForce(acceptance) && acceptance.reason && (
        <span className="mt-0.5 line-clamp-2 wrap-anywhere text-muted">“{acceptance.reason}” </span>
      )}
      <span className="mt-1.5 flex flex-wrap gap-1">
        <CauseBadge finding={finding} />
        <StandingBadge finding={finding} />
        {finding.stale && <Badge title="As last seen: a watch that it rests on is down">stale</Badge>}
        {type === 'stuck-deletion' && objectCount > 1 && <Badge>{counted(objectCount, 'object')} wait</Badge>}
        {namespaceCount > 1 && <Badge>{counted(namespaceCount, 'namespace')}</Badge>}
        {namespace && (
          <span className="truncate pl-0.5 text-xs leading-[18px] text-muted">in {namespace}</span>
        )}
      </span>
    </>
  );
  const className = clsx(
    'relative block border-b px-4 py-2.5 -outline-offset-2',
    current && ['bg-surface before:absolute before:inset-y-0 before:left-0 before:w-[3px]', BARS[severity]],
  );
  return (
    // An incident's title and notes stand over its findings, and come first.
    <li ref={current && mode !== 'frozen' ? bringIntoView : undefined} className="relative">
      {uid && canOpen(uid) ? (
        <ViewLink
          to={{ uid, finding: id, tab: groupOfFinding(finding) }}
          aria-current={current}
          className={clsx(className, !current && 'hover:bg-hover')}
        >
          {content}
        </ViewLink>
      ) : (
        <div className={className}>{content}</div>
      )}
      {current && <SkipToDetails className="absolute right-2 bottom-2" />}
    </li>
  );
}
