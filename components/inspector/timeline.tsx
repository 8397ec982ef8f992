import { Fragment, type ReactNode, useState } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { formatClock, formatDay, formatMoment } from '@/components/ui/time';
import type { Detail } from '@/lib/model/diagnosis/detail';

const LATEST = 6;

export function Timeline({ entries }: { entries: Detail['timeline'] }): ReactNode {
  const { now } = useWorkspace();
  const [isOpen, setOpen] = useState(false);
  if (entries.length === 0) return null;
  const shown = isOpen || entries.length <= LATEST + 1 ? entries : entries.slice(-LATEST);
  const earlier = shown.length < entries.length && (
    <button type="button" className="text-sm text-muted hover:text-ink" onClick={() => setOpen(true)}>
      {entries.length - shown.length} earlier…
    </button>
  );
  return (
    <Section title="Timeline" action={earlier}>
      <ol className="space-y-1">
        {shown.map((entry, index) => (
          <Fragment key={index}>
            {formatDay(entry.at) !== formatDay(shown[index - 1]?.at ?? now()) && (
              <li className="text-sm font-medium text-muted">{formatDay(entry.at)}</li>
            )}
            <li className="flex gap-3">
              <time dateTime={entry.at} title={formatMoment(entry.at)} className="text-muted tabular-nums">
                {formatClock(entry.at)}
              </time>
              <span className="min-w-0 [&_b]:font-normal">
                <SentenceText sentence={entry} />
              </span>
            </li>
          </Fragment>
        ))}
      </ol>
    </Section>
  );
}
