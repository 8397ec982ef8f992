import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { Badge } from '@/components/ui/badge';
import { CopyButton } from '@/components/ui/copy-button';
import { EvidenceList } from '@/components/ui/evidence-list';
import { SentenceText } from '@/components/ui/sentence-text';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import type { Step } from '@/lib/model/actions/runbook';
import { ObjectRows } from '@/components/ui/object-rows';

export function StepNumber({ children, className }: { children: ReactNode; className?: string }): ReactNode {
  return (
    <span
      className={clsx(
        'flex size-5 shrink-0 items-center justify-center rounded-full text-xs font-semibold [&>svg]:size-3',
        className ?? 'bg-soft text-body',
      )}
    >
      {children}
    </span>
  );
}

function Mark({ step: { state, verdict, checkFirst, deferred } }: { step: Step }): ReactNode {
  if (state === 'left-out') return <Badge>left out</Badge>;
  if (state === 'write' && deferred) return <Badge>later run</Badge>;
  if (verdict) return <VerdictBadge verdict={verdict} />;
  if (state === 'manual') return <Badge tone="warn">manual</Badge>;
  return checkFirst && <Badge tone="warn">check first</Badge>;
}

function Choice({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: () => void;
}): ReactNode {
  return (
    <label className="flex w-fit items-center gap-1.5 py-0.5 text-sm text-body">
      <input type="checkbox" checked={checked} onChange={onChange} />
      {label}
    </label>
  );
}

interface StepRowProps {
  step: Step;
  number: number;
  /** Whether the goal names it, in `add` if it is optional and otherwise in `leaveOut`. */
  isChosen: boolean;
  onToggle: () => void;
  plain?: boolean;
}

export function StepRow({ step, number, isChosen, onToggle, plain }: StepRowProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { state, note, command, option, cause, objects, objectCount } = step;
  const isOut = state === 'left-out';
  return (
    <li className="py-2">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex w-full items-start gap-2.5 text-left"
      >
        <StepNumber>{number}</StepNumber>
        <span className="min-w-0 flex-1">
          <span className={clsx('block', isOut && 'text-muted', isOut && !option && 'line-through')}>
            <SentenceText sentence={step} plain="bold" />
          </span>
          <span className="block text-sm text-muted">
            <SentenceText sentence={note} plain />
          </span>
        </span>
        <Mark step={step} />
      </button>
      <div className="space-y-1.5 pl-7.5 not-empty:mt-1.5">
        {command && (
          <div className="flex items-start gap-1.5">
            <code className="min-w-0 flex-1 rounded-md bg-soft px-2 py-1 text-sm wrap-anywhere">
              {command}
            </code>
            <CopyButton text={command} size="small">
              Copy
            </CopyButton>
          </div>
        )}
        {option && <Choice label={option} checked={isChosen} onChange={onToggle} />}
        {step.mayLeaveOut && (isOpen || isOut) && (
          <Choice label="Leave this step out" checked={isChosen} onChange={onToggle} />
        )}
        {isOpen && cause?.judgement && <EvidenceList judgement={cause.judgement} />}
        {isOpen && cause && !cause.judgement && (
          <p className="text-body">
            {step.summary !== cause.summary && (
              <>
                <SentenceText sentence={cause} plain={plain} />{' '}
              </>
            )}
            <SentenceText sentence={cause.advice} plain={plain} />
          </p>
        )}
        {isOpen && objectCount > 0 && <ObjectRows objects={objects} total={objectCount} plain={plain} />}
      </div>
    </li>
  );
}
