import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { KindIcon } from '@/components/ui/kind-mark';
import { MiddleCut } from '@/components/ui/middle-cut';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { ViewLink } from '@/components/ui/view-link';
import type { Cascade, ObjectHistory } from '@/lib/model/history/cascade';
import { asTree } from '@/lib/model/history/cascade-words';
import { counted } from '@/lib/model/text/sentence';
import { UnsettledBadge } from './cascade-title';
import { REASON_LABELS } from './words';

const FIRST = 12;
const INDENT = { px: 14, deepest: 6 };

/** Each object under the one that brought its deletion about. */
export function CascadeTree({ history, cascade }: { history: ObjectHistory; cascade: Cascade }): ReactNode {
  const rows = asTree(history.members);
  const selected = rows.findIndex(({ member }) => member.object.uid === history.object.uid);
  const terminating = history.members.filter(({ goneAt }) => !goneAt).length;
  const count = <span className="text-sm text-muted">{counted(cascade.objectCount, 'object')}</span>;
  return (
    <Section title="What went" action={count}>
      <Rows first={Math.max(FIRST, selected + 1)} total={cascade.objectCount + terminating}>
        {rows.map(({ member: { object, reason, unsettled, why, goneAt }, depth }, index) => (
          <li
            key={object.uid}
            className={clsx(
              'relative hover:bg-hover',
              index === selected && 'bg-hover shadow-[inset_3px_0] shadow-accent',
            )}
          >
            <ViewLink
              to={{ gone: object.uid }}
              aria-current={index === selected}
              title={why.summary}
              className="flex gap-2 after:absolute after:inset-0"
              style={{ paddingLeft: INDENT.px * Math.min(depth, INDENT.deepest) }}
            >
              <KindIcon kind={object.kind} className="mt-[3px] size-3.5 shrink-0 text-muted" />
              <span className="min-w-0 flex-1">
                <span className="sr-only">Level {depth + 1}: </span>
                <MiddleCut text={object.name} className="font-medium" />{' '}
                <span className="block truncate text-sm text-body">
                  {object.kind} · {REASON_LABELS[reason]}
                </span>
              </span>{' '}
              {unsettled && <UnsettledBadge />} {!goneAt && <Badge tone="warn">terminating</Badge>}
            </ViewLink>
          </li>
        ))}
      </Rows>
    </Section>
  );
}
