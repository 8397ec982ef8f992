import type { ReactNode } from 'react';
import { Pending } from '@/components/ui/pending';
import { Section } from '@/components/ui/section';
import type { Runbook } from '@/lib/model/actions/runbook';
import type { Deletion } from '@/lib/model/diagnosis/detail';
import { RunbookReview } from './runbook-review';
import { useRunbook } from './use-runbook';

/** One write to one object is the cause's own fix, which may be one click. */
function isOneFix({ steps: [first, ...others] }: Runbook): boolean {
  return (
    !first || (others.length === 0 && first.state === 'write' && first.objectCount === 1 && !first.option)
  );
}

export function UnstickSection({ uid, deletion }: { uid: string; deletion: Deletion }): ReactNode {
  const chosen = useRunbook('unstick', uid);
  const { query } = chosen;
  const runbook = query.error ? undefined : query.data;
  // Where that is what it looks like, no placeholder is shown that would move the button as it goes.
  const seemsOneFix =
    deletion.causeCount === 1 && deletion.next.length === 0 && deletion.causes[0]?.permanent;
  if (runbook ? isOneFix(runbook) && !chosen.goal.leaveOut : seemsOneFix) return null;
  return (
    <Section title="Runbook">
      {runbook ? (
        <RunbookReview chosen={chosen} runbook={runbook} />
      ) : (
        <Pending query={query} what="the steps" />
      )}
    </Section>
  );
}
