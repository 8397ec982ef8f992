import type { ReactNode } from 'react';
import { tallyOf } from '@/components/data/use-timeline';
import { useViewState } from '@/components/data/view-state';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { formatMoment } from '@/components/ui/time';
import { ViewLink } from '@/components/ui/view-link';
import type { Cascade, Timeline } from '@/lib/model/history/cascade';
import { kindsIn } from '@/lib/model/history/cascade-words';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { CascadeList } from './cascade-list';
import { CascadeTitle, UnsettledBadge } from './cascade-title';
import { RangeSelect, useChosenTimeline } from './range';
import { formatSpan, REASON_LABELS } from './words';

function Row({ cascade }: { cascade: Cascade }): ReactNode {
  const { root, at, earliest, reason, unsettled, by, routine, objectCount } = cascade;
  return (
    <>
      <CascadeTitle cascade={cascade}>{objectCount > 1 && ` · ${kindsIn(cascade, 4)}`}</CascadeTitle>{' '}
      <span className="max-w-[45%] shrink-0 text-right">
        <span className="flex items-center justify-end gap-1.5 whitespace-nowrap">
          {routine && <Badge>routine</Badge>} {unsettled && <UnsettledBadge />}{' '}
          <span>
            {earliest && 'at least '}
            <Age since={at} /> ago
          </span>
        </span>{' '}
        <span className="block truncate text-sm text-body">
          {by ? `by ${by.user}` : !root.hidden && REASON_LABELS[reason]}
        </span>
      </span>
    </>
  );
}

function Counts({ timeline }: { timeline: Timeline }): ReactNode {
  const { state } = useViewState();
  const { count, routine } = tallyOf(timeline);
  return (
    <div className="flex flex-wrap items-center justify-between gap-2 text-body">
      <p>
        {counted(count, 'object')} went in the last <RangeSelect hours={timeline.hours} />, and{' '}
        {formatCount(routine)} more as routine churn.
      </p>
      <ViewLink
        to={{ routine: state.routine ? undefined : 'true' }}
        title="Rollouts, finished Jobs and the like"
        className={buttonClass({ size: 'small' })}
      >
        {state.routine ? 'Fold routine churn' : 'Show routine churn'}
      </ViewLink>
    </div>
  );
}

function Gaps({ gaps }: Pick<Timeline, 'gaps'>): ReactNode {
  if (gaps.length === 0) return null;
  return (
    <Section title="Gaps">
      <p className="text-body">Nothing was watching at these times, so what went then may be missing.</p>
      <Rows first={2}>
        {gaps.toReversed().map((gap) => (
          <li key={gap.from} className="flex items-center gap-2">
            <span className="hatched size-3 shrink-0" /> {formatSpan(gap)}
          </li>
        ))}
      </Rows>
    </Section>
  );
}

function reachIn({ reach, routineReach }: Timeline): string {
  if (!reach) return 'Nothing has been recorded yet.';
  const churn = routineReach
    ? ` It is full, so routine churn reaches only to ${formatMoment(routineReach)}.`
    : '';
  return `The history reaches back to ${formatMoment(reach)}.${churn}`;
}

export function DeletedPage(): ReactNode {
  const { ns, filter, routine, gone } = useViewState().state;
  const timeline = useChosenTimeline().data;
  const nothing = routine ? 'No routine churn' : 'No deletion';
  return (
    <div className="mx-auto max-w-4xl space-y-4 p-4 xl:p-6">
      <PageHeader title="Recently deleted">
        {routine ? 'Only routine churn' : 'What went'}
        {ns && ` in namespace ${ns}`}, newest first
      </PageHeader>
      {timeline && <Counts timeline={timeline} />}
      {timeline && <Gaps gaps={timeline.gaps} />}
      <CascadeList
        query={{ q: filter, namespace: ns, routine: routine ? true : undefined }}
        empty={
          filter ? `${nothing} has that in a name, kind or namespace.` : `${nothing} has been recorded here.`
        }
        linkOf={({ root, objects }) => ({
          to: { gone: root.hidden ? objects[0]?.uid : root.uid },
          isCurrent: [root, ...objects].some(({ uid }) => uid === gone),
        })}
      >
        {(cascade) => <Row cascade={cascade} />}
      </CascadeList>
      {timeline && <p className="text-muted">{reachIn(timeline)}</p>}
    </div>
  );
}
