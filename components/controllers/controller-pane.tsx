import { CircleHelp, MousePointerClick } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasStatus, useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { UninstallButton } from '@/components/runbooks/uninstall-dialog';
import { Code } from '@/components/ui/code';
import { EmptyState } from '@/components/ui/empty-state';
import { EvidenceList } from '@/components/ui/evidence-list';
import { ObjectLink } from '@/components/ui/object-link';
import { ObjectRows } from '@/components/ui/object-rows';
import { Pending } from '@/components/ui/pending';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import { ViewLink } from '@/components/ui/view-link';
import { type ControllerDetail, controllerEndpoint } from '@/lib/model/api/summaries';
import type { Verdict } from '@/lib/model/controllers/verdict';
import { apiGroupOf, kindNameOf } from '@/lib/model/objects/ref';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { captionOf } from './words';
import { WritesSection } from './writes-section';

/** Finding its writes visits every object, which is too much for each change. */
const REFRESH_MS = 10_000;

const ANSWERS: Record<Verdict, string> = {
  alive: 'It is running',
  down: 'It is installed, but cannot act',
  dead: 'It is gone, and nothing has taken its place',
  unknown: 'There is too little evidence to say whether it can act',
};

function Standing({ verdict, evidence, duties: [worst], workloads }: ControllerDetail): ReactNode {
  const { remedy } = worst?.judgement ?? {};
  return (
    <div className="space-y-2 rounded-lg border border-edge p-3">
      <div className="flex items-start justify-between gap-2">
        <p className="font-semibold">{ANSWERS[verdict]}</p>
        <VerdictBadge verdict={verdict} />
      </div>
      {worst && (
        <p className="text-body">
          By the finalizer <Code text={worst.judgement.name} />:
        </p>
      )}
      <EvidenceList judgement={{ evidence }} />
      {remedy && (
        <p className="text-body">
          <SentenceText sentence={remedy} />
        </p>
      )}
      {workloads.map((object) => (
        <div key={object.uid} className="flex flex-wrap items-center justify-between gap-2 border-t pt-2.5">
          <ObjectLink object={object} />
          <UninstallButton detail={{ object, labels: {} }} />
        </div>
      ))}
    </div>
  );
}

function Duties({ duties }: ControllerDetail): ReactNode {
  return (
    <Section title="Finalizers">
      <Rows>
        {duties.map(({ judgement: { name, verdict }, holders }) => (
          <li key={`${name} ${verdict}`} className="hover:bg-hover">
            <ViewLink
              to={{ uid: undefined, page: 'finalizers', finalizer: name }}
              className="flex items-start justify-between gap-2"
            >
              <Code text={name} />
              <VerdictBadge verdict={verdict}>
                {verdict} on {formatCount(holders)}
              </VerdictBadge>
            </ViewLink>
          </li>
        ))}
      </Rows>
    </Section>
  );
}

function Dependents({ counts, objectCount }: ControllerDetail): ReactNode {
  return (
    <Section title={`${counted(objectCount, 'object')} ${objectCount === 1 ? 'depends' : 'depend'} on it`}>
      <Rows>
        {counts.map(({ groupKind, count }) => (
          <li key={groupKind} className="hover:bg-hover">
            <ViewLink
              to={{ tab: 'browse', kind: groupKind }}
              className="flex items-baseline justify-between gap-3"
            >
              <span className="min-w-0 truncate">
                {kindNameOf(groupKind)} <span className="text-sm text-muted">{apiGroupOf(groupKind)}</span>
              </span>{' '}
              <span className="tabular-nums">{formatCount(count)}</span>
            </ViewLink>
          </li>
        ))}
      </Rows>
    </Section>
  );
}

/** One controller: whether it can act, what depends on it, and what it has written. */
export function ControllerPane(): ReactNode {
  const { cluster } = useWorkspace();
  const { ns, controller = '' } = useViewState().state;
  const query = useEndpoint(
    controllerEndpoint,
    { params: { name: cluster }, query: { controller, namespace: ns } },
    { refreshOn: ['findings'], refetchInterval: REFRESH_MS, enabled: controller !== '' },
  );
  if (!controller) {
    return (
      <EmptyState icon={MousePointerClick} title="Choose a controller">
        Its verdict, what depends on it and what it has written appear here.
      </EmptyState>
    );
  }
  if (hasStatus(query.error, 404)) {
    return (
      <EmptyState icon={CircleHelp} title="No such controller is in sight">
        It may have gone, or serve nothing{ns && ` in namespace ${ns}`} that you may see.
      </EmptyState>
    );
  }
  if (!query.data) return <Pending query={query} what="the controller" />;
  const detail = query.data;
  const { name, duties, counts, webhooks, writes } = detail;
  return (
    <div className="space-y-4 p-4 xl:px-[18px]">
      <header className="space-y-1">
        <p className="text-muted">{captionOf(detail)}</p>
        <h2 className="text-lg font-semibold wrap-anywhere">{name}</h2>
      </header>
      <Standing {...detail} />
      {duties.length > 0 && <Duties {...detail} />}
      {counts.length > 0 && <Dependents {...detail} />}
      {webhooks.length > 0 && (
        <Section title="The API server calls it for">
          <ObjectRows objects={webhooks} total={webhooks.length} />
        </Section>
      )}
      <WritesSection writes={writes} />
    </div>
  );
}
