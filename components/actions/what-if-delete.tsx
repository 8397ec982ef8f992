'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { Button } from '@/components/ui/button';
import { Popover } from '@/components/ui/popover';
import type { Action, Propagation } from '@/lib/model/actions/action';
import type { Forecast } from '@/lib/model/actions/forecast';
import type { Ref } from '@/lib/model/objects/ref';
import { formatCount } from '@/lib/model/text/sentence';
import { confirmAction } from './open-dialog';
import { buttonLabel } from '@/components/ui/action-labels';
import { paintingOf } from './painting';
import { CopyKubectl, PlanView } from './plan-view';
import { policyWords } from './policy-words';
import { shownPlan, useLivePlan } from './use-plan';

const POLICIES: Propagation[] = ['Background', 'Foreground', 'Orphan'];

const COLUMNS: [keyof Forecast['counts'], string][] = [
  ['gone', 'Go'],
  ['stuck', 'Hang'],
  ['uncertain', 'Uncertain'],
  ['survivors', 'Stay'],
];

function CountsByKind({ forecast: { kinds, counts, afterwards } }: { forecast: Forecast }): ReactNode {
  const columns = COLUMNS.filter(([column]) => counts[column] > 0);
  if (kinds.length === 0) return null;
  return (
    <table aria-label="Counts by kind" className="w-full tabular-nums">
      <thead className="text-xs text-muted">
        <tr>
          <th className="text-left font-medium">Kind</th>
          {columns.map(([column, label]) => (
            <th key={column} className="pl-3 text-right font-medium">
              {column === 'stuck' && afterwards?.stuckCount === 0 ? 'Wait' : label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {kinds.map((row) => (
          <tr key={row.kind} className="border-t">
            <th scope="row" className="w-full py-0.5 text-left font-normal wrap-anywhere">
              {row.kind}
            </th>
            {columns.map(([column]) => (
              <td key={column} className="pl-3 text-right">
                {row[column] > 0 && formatCount(row[column])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Outlook({ object, onClose }: { object: Ref; onClose: () => void }): ReactNode {
  const { paint } = useWorkspace();
  const [propagation, setPropagation] = useState<Propagation>('Background');
  const action: Action = { type: 'delete', uids: [object.uid], propagation };
  const query = useLivePlan(action);
  const plan = shownPlan(query);
  const forecast = plan?.forecast;
  const title = `If you delete ${object.kind} ${object.name}`;
  useEffect(() => {
    paint(forecast && paintingOf(title, forecast));
    return () => paint(undefined);
  }, [paint, forecast, title]);

  return (
    <div className="space-y-2.5">
      <h3 className="font-semibold wrap-anywhere">{title}</h3>
      <fieldset className="flex rounded-lg bg-soft p-0.5">
        <legend className="sr-only">Propagation policy</legend>
        {POLICIES.map((policy) => (
          <label
            key={policy}
            className="relative flex-1 rounded-md py-0.5 text-center text-body has-checked:bg-surface has-checked:font-medium has-checked:text-ink has-focus-visible:outline-2 has-focus-visible:outline-accent"
          >
            <input
              type="radio"
              name="propagation"
              className="absolute inset-0 size-full cursor-pointer opacity-0"
              checked={policy === propagation}
              onChange={() => setPropagation(policy)}
            />
            {policy}
          </label>
        ))}
      </fieldset>
      <p className="text-sm text-muted">{policyWords(object, propagation, forecast)}</p>
      {forecast && <CountsByKind forecast={forecast} />}
      <PlanView query={query} plain />
      <div className="flex flex-wrap gap-1.5">
        <Button
          disabled={!plan?.allowed}
          onClick={() => {
            onClose();
            confirmAction(action);
          }}
        >
          {buttonLabel('Delete', plan?.rehearsal)}…
        </Button>
        <CopyKubectl plan={plan} />
        <Button variant="quiet" className="ml-auto" onClick={onClose}>
          Close
        </Button>
      </div>
    </div>
  );
}

/** Paints a deletion's forecast on the graph for as long as its panel is open. */
export function WhatIfDelete({ object }: { object: Ref }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Popover
      pinned
      open={open}
      onOpenChange={setOpen}
      label="What if I delete"
      trigger={<Button>What if I delete…</Button>}
    >
      <Outlook object={object} onClose={() => setOpen(false)} />
    </Popover>
  );
}
