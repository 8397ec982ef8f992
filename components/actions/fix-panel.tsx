'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import type { Fix } from '@/lib/model/actions/action';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { confirmAction } from './open-dialog';
import { buttonLabel, ACTION_LABELS } from '@/components/ui/action-labels';
import { CopyKubectl, PlanView } from './plan-view';
import { RunProblem } from './run-view';
import { shownPlan, useLivePlan } from './use-plan';
import { useRun } from './use-run';

function Panel({
  fix: { label, action },
  others,
  urged,
}: {
  fix: Fix;
  others: Fix[];
  urged: boolean;
}): ReactNode {
  const query = useLivePlan(action);
  const run = useRun(() => void query.refetch());
  const plan = shownPlan(query);
  const { heading, destructive } = ACTION_LABELS[action.type];
  const isOneClick = plan?.confirmation === 'none';
  const act = (): void => (isOneClick ? run.start({ action, digest: plan.digest }) : confirmAction(action));
  return (
    <div role="group" aria-label={heading} className="space-y-2 border-t pt-2.5">
      <h4 className="font-semibold">{heading}</h4>
      <PlanView query={query} />
      <RunProblem run={run} />
      <div className="flex flex-wrap gap-1.5">
        <Button
          variant={!destructive ? 'primary' : urged ? 'danger' : 'plain'}
          disabled={!plan?.allowed || run.state === 'running'}
          // The next object's fix takes this place at once, and would get the second half of a double click.
          onClick={({ detail: clicks }) => clicks < 2 && act()}
        >
          {run.state === 'running'
            ? 'Writing…'
            : `${buttonLabel(label, plan?.rehearsal)}${plan && !isOneClick ? '…' : ''}`}
        </Button>
        <CopyKubectl plan={plan} />
        {others.map((other) => (
          <Button key={other.label} onClick={() => confirmAction(other.action)}>
            {other.label}…
          </Button>
        ))}
      </div>
    </div>
  );
}

/** A cause's right fix, with its consequences beside the button. */
export function FixPanel({ cause }: { cause: Cause }): ReactNode {
  const [fix, ...others] = cause.fixes;
  if (!fix) return null;
  // Other destructive fixes are on offer, but are for the operator to weigh.
  const urged = cause.verdict === 'dead';
  return <Panel key={`${fix.action.type} ${cause.object.uid}`} fix={fix} others={others} urged={urged} />;
}
