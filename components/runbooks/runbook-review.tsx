import { type ReactNode, useState } from 'react';
import { openDialog } from '@/components/actions/open-dialog';
import { PhraseField } from '@/components/actions/phrase-field';
import { ForecastList, Warnings } from '@/components/actions/plan-view';
import { buttonLabel } from '@/components/ui/action-labels';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import { SentenceText } from '@/components/ui/sentence-text';
import { type Goal, isRun, type Runbook } from '@/lib/model/actions/runbook';
import { counted } from '@/lib/model/text/sentence';
import { StepRow } from './step-row';
import type { ChosenRunbook } from './use-runbook';

function Confirmation({
  goal,
  runbook,
  isCurrent,
}: {
  goal: Goal;
  runbook: Runbook;
  isCurrent: boolean;
}): ReactNode {
  const [typed, setTyped] = useState('');
  const { allowed, phrase, steps, rehearsal, kubectl } = runbook;
  const isConfirmed = allowed && isCurrent && (phrase ?? typed.trim()) === typed.trim();
  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (isConfirmed) openDialog({ type: 'run', goal, runbook });
      }}
    >
      {allowed && phrase !== undefined && (
        <PhraseField phrase={phrase} value={typed} onChange={(event) => setTyped(event.target.value)} />
      )}
      <div className="flex flex-wrap gap-1.5">
        <Button type="submit" variant="danger" disabled={!isConfirmed}>
          {buttonLabel(`Run ${counted(steps.filter(isRun).length, 'step')}`, rehearsal)}
        </Button>
        <CopyButton text={kubectl}>Copy as kubectl</CopyButton>
      </div>
    </form>
  );
}

interface RunbookReviewProps {
  chosen: ChosenRunbook;
  runbook: Runbook;
  plain?: boolean;
}

/** The steps, what they come to together, and the one confirmation. */
export function RunbookReview({
  chosen: { goal, query, isChosen, toggle },
  runbook,
  plain,
}: RunbookReviewProps): ReactNode {
  const { steps, outlook, explanation, digest } = runbook;
  const runs = steps.some(isRun);
  return (
    <div className="space-y-2.5">
      <p>
        <SentenceText sentence={outlook} />
      </p>
      <ol aria-label="Steps" className="divide-y border-y">
        {steps.map((step, index) => (
          <StepRow
            key={`${step.id} ${steps.slice(0, index).filter(({ id }) => id === step.id).length}`}
            step={step}
            number={index + 1}
            isChosen={isChosen(step)}
            onToggle={() => toggle(step)}
            plain={plain}
          />
        ))}
      </ol>
      {(runs || goal.type === 'uninstall') && (
        <>
          <Warnings plan={runbook} plain={plain} />
          <ForecastList plan={runbook} plain={plain} />
        </>
      )}
      {runs && explanation.refusal && (
        <Notice>
          <SentenceText sentence={explanation.refusal} plain={plain} />
        </Notice>
      )}
      {/* A phrase confirms only the runbook that it was typed under. */}
      {runs && (
        <Confirmation key={digest} goal={goal} runbook={runbook} isCurrent={!query.isPlaceholderData} />
      )}
    </div>
  );
}
