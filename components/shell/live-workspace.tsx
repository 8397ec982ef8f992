import { LayoutGrid, Lock } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect } from 'react';
import { ActionHost } from '@/components/actions/action-host';
import { BrowsePane } from '@/components/browse/browse-pane';
import { OverviewPage } from '@/components/browse/overview-page';
import { hasStatus } from '@/components/data/api';
import { useCluster } from '@/components/data/use-cluster';
import { useViewState } from '@/components/data/view-state';
import { WorkspaceContext } from '@/components/data/workspace-context';
import { FinalizersPage } from '@/components/finalizers/finalizers-page';
import { HoldersPane } from '@/components/finalizers/holders-pane';
import { FindingsPane } from '@/components/findings/findings-pane';
import { allOf, currentOf, groupOfFinding, subjectOf, worstOf } from '@/components/findings/groups';
import { useFindings } from '@/components/findings/use-findings';
import { GraphCanvas } from '@/components/graph/graph-canvas';
import { Inspector } from '@/components/inspector/inspector';
import { buttonClass } from '@/components/ui/button';
import { Pending } from '@/components/ui/pending';
import { Spinner } from '@/components/ui/spinner';
import { ViewLink } from '@/components/ui/view-link';
import type { ClusterItem } from '@/lib/model/api/clusters';
import type { Finding } from '@/lib/model/finding';
import type { Connection } from '@/lib/model/status';
import { Banner } from './banner';
import { Departed, Syncing, Unconnected } from './cluster-states';
import { GraphTools } from './graph-tools';
import { LiveHeader } from './live-header';
import { Panes } from './panes';
import { useSelection } from './use-selection';
import { useWorkspaceValue } from './use-workspace-value';

const canOpen = (uid: string): boolean => uid !== '';

const PAGES = [
  { page: 'overview', label: 'Overview', Icon: LayoutGrid },
  { page: 'finalizers', label: 'Finalizers', Icon: Lock },
];

function PageLinks(): ReactNode {
  const { state } = useViewState();
  return (
    <nav aria-label="Views" className="flex shrink-0 gap-1 border-t p-2">
      {PAGES.map(({ page, label, Icon }) => (
        <ViewLink
          key={page}
          to={{ uid: undefined, page }}
          aria-current={state.page === page}
          className={`${buttonClass({ variant: 'quiet' })} flex-1 aria-[current=true]:bg-soft aria-[current=true]:text-ink`}
        >
          <Icon /> {label}
        </ViewLink>
      ))}
    </nav>
  );
}

/** Why an empty list of findings may not mean that all is well. */
function caveatOf({ coverage, connection }: ClusterItem): string | undefined {
  if (connection.state !== 'connected') return 'The cluster cannot be read at the moment.';
  if (coverage.live === coverage.kinds) return undefined;
  return `Only ${coverage.live} of ${coverage.kinds} kinds are in sight, so something may be missed. The light in the top bar lists the gaps.`;
}

/** Opens on the worst finding, or on the overview. It is written to the URL, so later findings move nothing. */
function useOpening(cluster: string, findings: Finding[] | undefined): void {
  const { state, go } = useViewState();
  useEffect(() => {
    if (state.uid !== undefined || state.page !== undefined) {
      if (state.cluster === undefined) go({ cluster }, { replace: true });
    } else if (findings) {
      const worst = worstOf(findings.filter(subjectOf));
      const opening = worst && {
        uid: subjectOf(worst),
        finding: worst.id,
        tab: state.tab ?? groupOfFinding(worst),
      };
      go({ cluster, ...(opening ?? { page: 'overview' }) }, { replace: true });
    }
  }, [cluster, findings, state, go]);
}

interface LiveWorkspaceProps {
  cluster: ClusterItem;
  clusters: ClusterItem[];
  setup: Connection | undefined;
  onOpenClusters: () => void;
}

export function LiveWorkspace({ cluster, clusters, setup, onOpenClusters }: LiveWorkspaceProps): ReactNode {
  const { state } = useViewState();
  const { uid, page, finalizer, expand } = state;
  const query = { uid, expand, view: state.view === 'owners' ? ('owners' as const) : undefined };
  const { status, outage, now } = useCluster(cluster, query);
  const { name, mode, readOnly, ready, connection, coverage } = status;
  const { workspace, painting, pictureRef } = useWorkspaceValue({
    cluster: name,
    mode,
    readOnly,
    uid,
    now,
    canOpen,
  });
  const findings = useFindings(name, state.ns);
  const { detail, graph, request, isGone } = useSelection(name, query);

  const all = allOf(findings.lists);
  const current = currentOf(all, state);
  const isUnconnected = coverage.kinds === 0 && !['connected', 'connecting'].includes(connection.state);
  useOpening(name, ready && !isUnconnected && findings.isComplete ? all : undefined);

  let shown: Pick<ComponentProps<typeof Panes>, 'centreName' | 'centre' | 'details' | 'lead'>;
  if (uid !== undefined && isGone) {
    const object = detail.data?.object.uid === uid ? detail.data.object : undefined;
    const next = worstOf(all.filter((finding) => ![undefined, uid].includes(subjectOf(finding))));
    shown = {
      centreName: 'Graph',
      lead: 'centre',
      centre: <Departed object={object} restricted={status.restricted} next={next} />,
    };
  } else if (uid !== undefined && (graph.data ?? (ready && !hasStatus(graph.error, 503)))) {
    shown = {
      centreName: 'Graph',
      lead: 'details',
      centre: graph.data ? (
        <GraphCanvas
          graph={graph.data}
          request={request}
          painting={painting}
          pictureRef={pictureRef}
          tools={
            <div inert={detail.isPlaceholderData} className="flex flex-wrap gap-2">
              <GraphTools graph={graph.data} object={detail.data?.object} />
            </div>
          }
        />
      ) : (
        <Pending query={graph} what="the graph" />
      ),
      details: detail.data ? (
        <div inert={detail.isPlaceholderData}>
          <Inspector key={detail.data.object.uid} detail={detail.data} finding={current} />
        </div>
      ) : (
        <Pending query={detail} what="the object" />
      ),
    };
  } else if (page === 'finalizers') {
    shown = {
      centreName: 'Finalizers',
      lead: finalizer ? 'details' : 'centre',
      centre: <FinalizersPage />,
      details: <HoldersPane />,
    };
  } else if (page !== undefined && ready) {
    shown = { centreName: 'Overview', lead: state.kind ? 'list' : 'centre', centre: <OverviewPage /> };
  } else {
    shown = {
      centreName: 'Overview',
      lead: 'centre',
      centre: ready ? (
        <Pending query={uid ? graph : findings.query} what="the cluster" />
      ) : (
        <Syncing status={status} />
      ),
    };
  }

  const list = (
    <>
      <FindingsPane
        lists={findings.isComplete || all.length > 0 ? findings.lists : undefined}
        current={current}
        placeholder={
          ready ? (
            <Pending query={findings.query} what="the findings" />
          ) : (
            <div className="p-4">
              <Spinner>Findings follow the first read…</Spinner>
            </div>
          )
        }
        caveat={caveatOf(status)}
        browse={<BrowsePane />}
        onMore={findings.showMore}
      />
      <PageLinks />
    </>
  );

  return (
    <WorkspaceContext value={workspace}>
      <div className="flex h-dvh flex-col">
        <LiveHeader
          clusters={clusters}
          status={status}
          isCutOff={outage !== undefined}
          onOpenClusters={onOpenClusters}
        />
        <Banner status={status} outage={outage} setup={setup} />
        {isUnconnected ? (
          <main className="flex-1 overflow-y-auto bg-canvas">
            <Unconnected title={`Cannot read ${name}`} connection={connection} />
          </main>
        ) : (
          <Panes list={list} subject={[uid, page, finalizer, state.kind].join()} {...shown} />
        )}
      </div>
      <ActionHost />
    </WorkspaceContext>
  );
}
