import { Check } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { closeDialog } from '@/components/actions/open-dialog';
import { ResultList } from '@/components/actions/run-view';
import { ManifestLinks } from '@/components/audit/manifests';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { SentenceText } from '@/components/ui/sentence-text';
import { Spinner } from '@/components/ui/spinner';
import { type Goal, isRun, type Runbook, type RunOutcome } from '@/lib/model/actions/runbook';
import { formatCount } from '@/lib/model/text/sentence';
import { StepNumber } from './step-row';
import { useRunProgress } from './use-run-progress';

function Ending({
  outcome: { reached, stopped },
  runbook,
}: {
  outcome: RunOutcome;
  runbook: Runbook;
}): ReactNode {
  if (stopped !== undefined) return <Notice tone="warn">{stopped}</Notice>;
  if (runbook.rehearsal) return <Notice>Rehearsed on the dump. No cluster was changed.</Notice>;
  if (reached) return <Notice tone="good">Finished: it has left the cluster.</Notice>;
  const next = runbook.steps.find(({ manual }) => manual);
  return (
    <Notice>
      All that Ownerscope can do is done.{' '}
      {next ? (
        <>
          Next: <SentenceText sentence={next} plain />
        </>
      ) : (
        'Plan again for the rest.'
      )}
      {next?.command && <code className="mt-1 block wrap-anywhere">{next.command}</code>}
    </Notice>
  );
}

/** It outlasts the inspector, which goes with the object that it is about. */
export function RunDialog({ goal, runbook }: { goal: Goal; runbook: Runbook }): ReactNode {
  const { results, waiting, outcome, cancel } = useRunProgress(goal, runbook);
  const byStep = Map.groupBy(results, ({ step }) => step);
  const troubles = results.filter((result) => result.outcome !== 'done');

  // Closing the tab cancels the rest.
  useEffect(() => {
    if (outcome) return undefined;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [outcome]);

  return (
    <Dialog
      open
      holds
      onOpenChange={() => outcome && closeDialog()}
      title={<SentenceText sentence={runbook.explanation.title} plain />}
      footer={
        <Button onClick={outcome ? closeDialog : cancel}>{outcome ? 'Done' : 'Cancel the rest'}</Button>
      }
    >
      <ol aria-label="Progress" className="divide-y">
        {runbook.steps.map((step, index) => {
          const done = byStep.get(index)?.filter((result) => result.outcome === 'done').length ?? 0;
          const isDone = isRun(step) ? done === step.objectCount : outcome?.reached;
          return (
            step.state !== 'left-out' && (
              <li key={index} className="flex items-start gap-2.5 py-1.5">
                <StepNumber className={isDone ? 'bg-good-soft text-good' : undefined}>
                  {isDone ? <Check aria-label="done" /> : index + 1}
                </StepNumber>
                <span className="min-w-0 flex-1">
                  <SentenceText sentence={step} plain="bold" />
                </span>
                <span className="shrink-0 text-muted tabular-nums">
                  {isRun(step)
                    ? `${formatCount(done)} of ${formatCount(step.objectCount)}`
                    : step.state === 'write'
                      ? 'later run'
                      : step.state}
                </span>
              </li>
            )
          );
        })}
      </ol>
      {outcome ? (
        <Ending outcome={outcome} runbook={runbook} />
      ) : (
        <Spinner>{waiting?.waiting ?? 'Working…'}</Spinner>
      )}
      {troubles.length > 0 && <ResultList results={troubles} />}
      {outcome?.batch && results.length > troubles.length && <ManifestLinks batch={outcome.batch} />}
    </Dialog>
  );
}
