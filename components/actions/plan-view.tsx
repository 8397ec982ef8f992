import type { UseQueryResult } from '@tanstack/react-query';
import { Check, EyeOff, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import { SentenceText } from '@/components/ui/sentence-text';
import { Spinner } from '@/components/ui/spinner';
import type { Plan } from '@/lib/model/actions/plan';
import { counted, type Sentence } from '@/lib/model/text/sentence';
import { forecastLines } from '@/lib/model/actions/forecast-words';

function Marked({
  icon,
  className,
  children,
}: {
  icon: ReactNode;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li className={`flex gap-1.5 [&>svg]:mt-[3px] [&>svg]:size-3.5 [&>svg]:shrink-0 ${className ?? ''}`}>
      {icon}
      <span className="min-w-0">{children}</span>
    </li>
  );
}

const BULLET = (
  <span aria-hidden className="w-3.5 shrink-0 text-center">
    •
  </span>
);

function dryRunWords({ dryRun, targetCount, rehearsal, allowed }: Plan): string | undefined {
  if (!allowed) return undefined;
  if (rehearsal) return 'A rehearsal on a dump: no cluster is changed';
  if (dryRun.passed === 0) return 'You have the permission. Its API cannot be trusted with a dry run';
  return dryRun.passed < targetCount
    ? `The dry run passed for ${counted(dryRun.passed, 'object')}; the others get theirs as they are written`
    : 'The API server’s dry run passed';
}

interface ReviewProps {
  plan: Pick<Plan, 'explanation' | 'forecast'>;
  /** Inside a dialog, where following a link would leave it. */
  plain?: boolean;
}

function marked(sentences: Sentence[], icon: ReactNode, plain?: boolean, className?: string): ReactNode {
  return sentences.map((sentence, index) => (
    <Marked key={index} icon={icon} className={className}>
      <SentenceText sentence={sentence} plain={plain} />
    </Marked>
  ));
}

export function Warnings({ plan: { explanation }, plain }: ReviewProps): ReactNode {
  return (
    explanation.warnings.length > 0 && (
      <Notice tone="warn">
        <ul className="space-y-1">{marked(explanation.warnings, <TriangleAlert />, plain)}</ul>
      </Notice>
    )
  );
}

export function ForecastList({
  plan: { forecast, explanation },
  plain,
  children,
}: ReviewProps & { children?: ReactNode }): ReactNode {
  return (
    <ul aria-label="Forecast" className="space-y-1">
      {marked([...forecastLines(forecast), ...explanation.consequences], BULLET, plain)}
      {marked(forecast.unseen, <EyeOff />, plain, 'text-muted')}
      {children}
    </ul>
  );
}

function PlanBody({ plan, plain }: ReviewProps & { plan: Plan }): ReactNode {
  const { explanation } = plan;
  const refusal = plan.refusedBy === 'read-only' ? undefined : explanation.refusal;
  const dryRun = dryRunWords(plan);
  return (
    <>
      {refusal ? (
        <Notice tone="bad">
          <b className="font-semibold">Refused.</b> <SentenceText sentence={refusal} plain={plain} />
        </Notice>
      ) : (
        <Warnings plan={plan} plain={plain} />
      )}
      {plan.kubectl && (
        <>
          {refusal && <p className="text-muted">If it were done anyway:</p>}
          <ForecastList
            plan={refusal ? { ...plan, explanation: { ...explanation, consequences: [] } } : plan}
            plain={plain}
          >
            {dryRun && <Marked icon={<Check className="text-good" />}>{dryRun}</Marked>}
          </ForecastList>
        </>
      )}
      {plan.refusedBy === 'read-only' && <p className="text-muted">{plan.refusal}</p>}
    </>
  );
}

export function PlanView({ query, plain }: { query: UseQueryResult<Plan>; plain?: boolean }): ReactNode {
  if (query.error) {
    return (
      <Notice tone="bad" className="flex items-center justify-between gap-2">
        <span>No forecast: {query.error.message}</span>
        <Button size="small" onClick={() => void query.refetch()}>
          Try again
        </Button>
      </Notice>
    );
  }
  return query.data ? (
    <PlanBody plan={query.data} plain={plain} />
  ) : (
    <Spinner>Working out what would happen…</Spinner>
  );
}

/** Not offered for what a check refuses: that would hand over the wrong fix. */
export function CopyKubectl({ plan }: { plan: Plan | undefined }): ReactNode {
  if (!plan?.kubectl || plan.refusedBy === 'check') return null;
  return <CopyButton text={plan.kubectl}>Copy as kubectl</CopyButton>;
}
