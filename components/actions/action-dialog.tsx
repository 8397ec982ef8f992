'use client';

import { type ReactNode, useEffect, useId, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { qualifiedName } from '@/components/ui/object-link';
import { SentenceText } from '@/components/ui/sentence-text';
import type { Action } from '@/lib/model/actions/action';
import type { Plan } from '@/lib/model/actions/plan';
import { counted } from '@/lib/model/text/sentence';
import { useWorkspace } from '@/components/data/workspace-context';
import { closeDialog } from './open-dialog';
import { buttonLabel, ACTION_LABELS } from '@/components/ui/action-labels';
import { PhraseField } from './phrase-field';
import { CopyKubectl, PlanView } from './plan-view';
import { BulkProgress, RunProblem } from './run-view';
import { shownPlan, useHeldPlan } from './use-plan';
import { useRun } from './use-run';

interface ActionDialogProps {
  type: Action['type'];
  /** Absent while `children` are still being used to choose it. */
  action: Action | undefined;
  /** By default, the plan's own. */
  title?: string;
  children?: ReactNode;
}

/** Namesakes abound, so the dialog says which cluster and which objects it means. */
function Whereabouts({ plan: { targets, targetCount } }: { plan: Plan }): ReactNode {
  const { cluster } = useWorkspace();
  const namespace = targets[0]?.namespace;
  if (targetCount <= 1) {
    return (
      <p className="wrap-anywhere text-muted">
        {namespace ? `In namespace ${namespace} of cluster ${cluster}` : `In cluster ${cluster}`}
      </p>
    );
  }
  return (
    <details className="wrap-anywhere text-muted">
      <summary>
        {counted(targetCount, 'object')} in cluster {cluster}
      </summary>
      <ul tabIndex={0} aria-label="Objects" className="mt-1 max-h-32 overflow-y-auto pl-4">
        {targets.map((target) => (
          <li key={target.uid}>
            {target.kind} {qualifiedName(target)}
          </li>
        ))}
        {targetCount > targets.length && <li>and {counted(targetCount - targets.length, 'other')}</li>}
      </ul>
    </details>
  );
}

/** Shows a plan, takes the confirmation that it asks for, and follows the writes. */
export function ActionDialog({ type, action, title, children }: ActionDialogProps): ReactNode {
  const form = useId();
  const [phrase, setPhrase] = useState('');
  const query = useHeldPlan(action);
  const run = useRun(() => {
    setPhrase('');
    void query.refetch();
  });
  const plan = shownPlan(query);
  const { verb, destructive } = ACTION_LABELS[type];
  const total = new Set(action?.uids).size;
  const isRunning = run.state === 'running';
  const showsProgress = total > 1 && run.state !== 'idle' && run.state !== 'rejected';
  const isConfirmed = plan?.allowed && !query.isFetching && (plan.phrase ?? phrase.trim()) === phrase.trim();

  // Back shows another object, which this dialog would seem to be about.
  useEffect(() => {
    if (isRunning) return undefined;
    addEventListener('popstate', closeDialog);
    return () => removeEventListener('popstate', closeDialog);
  }, [isRunning]);

  const footer = showsProgress ? (
    <Button onClick={isRunning ? run.cancel : closeDialog}>{isRunning ? 'Cancel the rest' : 'Done'}</Button>
  ) : (
    <>
      <span className="mr-auto">
        <CopyKubectl plan={plan} />
      </span>
      <Button disabled={isRunning} onClick={closeDialog}>
        Cancel
      </Button>
      <Button
        type="submit"
        form={form}
        variant={destructive ? 'danger' : 'primary'}
        disabled={!isConfirmed || isRunning}
      >
        {isRunning ? 'Writing…' : buttonLabel(verb, plan?.rehearsal)}
      </Button>
    </>
  );
  return (
    <Dialog
      open
      onOpenChange={() => !isRunning && closeDialog()}
      title={title ?? (plan ? <SentenceText sentence={plan.explanation.title} plain /> : verb)}
      footer={footer}
    >
      {children}
      {showsProgress ? (
        <BulkProgress run={run} total={total} />
      ) : (
        <form
          id={form}
          className="space-y-3"
          onSubmit={(event) => {
            event.preventDefault();
            if (action && isConfirmed && !isRunning)
              run.start({ action, digest: plan.digest, phrase: phrase.trim() });
          }}
        >
          {plan && !children && <Whereabouts plan={plan} />}
          <RunProblem run={run} />
          {action && <PlanView query={query} plain />}
          {plan?.allowed && plan.phrase !== undefined && (
            <PhraseField
              autoFocus
              phrase={plan.phrase}
              value={phrase}
              onChange={(event) => setPhrase(event.target.value)}
            />
          )}
        </form>
      )}
    </Dialog>
  );
}
