import { type ComponentProps, type ReactNode, useEffect, useMemo } from 'react';
import { ActionHost } from '@/components/actions/action-host';
import { OverviewPage } from '@/components/browse/overview-page';
import { ControllerPane } from '@/components/controllers/controller-pane';
import { ControllersPage } from '@/components/controllers/controllers-page';
import { useCluster } from '@/components/data/use-cluster';
import { graphQueryOf, mapQueryOf, useViewState } from '@/components/data/view-state';
import { WorkspaceContext } from '@/components/data/workspace-context';
import { FinalizersPage } from '@/components/finalizers/finalizers-page';
import { HoldersPane } from '@/components/finalizers/holders-pane';
import { currentOf } from '@/components/findings/groups';
import { useFinding, useFindings } from '@/components/findings/use-findings';
import { CascadePane } from '@/components/history/cascade-pane';
import { DeletedPage } from '@/components/history/deleted-page';
import { MomentsPane } from '@/components/history/moments-pane';
import { TimeStrip } from '@/components/history/time-strip';
import { EdgePane } from '@/components/kinds/edge-pane';
import { KindsPage } from '@/components/kinds/kinds-page';
import { RunbookHost } from '@/components/runbooks/runbook-host';
import { Pending } from '@/components/ui/pending';
import type { ClusterItem } from '@/lib/model/api/clusters';
import type { Connection } from '@/lib/model/source/connection';
import { Banner } from './banner';
import { Departed, NothingInSight, Syncing, Unconnected } from './cluster-states';
import { GoneLink } from './gone-link';
import { LiveHeader } from './live-header';
import { LiveMap, LiveMapSummary } from './map-panes';
import { Panes } from './panes';
import { NotThen, PastBanner } from './past-states';
import { SelectionDetails, SelectionGraph } from './selection-panes';
import { Sidebar } from './sidebar';
import { useOpening } from './use-opening';
import { useSelection } from './use-selection';
import { useWorkspaceValue } from './use-workspace-value';

const canOpen = (uid: string): boolean => uid !== '';

interface LiveWorkspaceProps {
  cluster: ClusterItem;
  clusters: ClusterItem[];
  setup: Connection | undefined;
  onOpenClusters: () => void;
}

export function LiveWorkspace({ cluster, clusters, setup, onOpenClusters }: LiveWorkspaceProps): ReactNode {
  const { state: given } = useViewState();
  // A dump has no past, whatever a link says.
  const state = useMemo(
    () => (cluster.hasHistory ? given : { ...given, at: undefined }),
    [cluster.hasHistory, given],
  );
  const { page, finalizer, kind } = state;
  const query = graphQueryOf(state);
  const { uid, at } = query;
  const { status, outage, now } = useCluster(cluster, at ? {} : query);
  const { name, ready, connection, coverage, hasHistory } = status;
  const mode = at ? 'past' : status.mode;
  const { workspace, ...canvas } = useWorkspaceValue({
    cluster: name,
    mode,
    at,
    hasHistory,
    uid,
    now,
    canOpen,
  });
  const findings = useFindings(name, state.ns);
  const mapQuery = mapQueryOf(state);
  const selection = useSelection(name, query, { withGraph: !mapQuery });

  const headline = at
    ? undefined
    : currentOf(findings.all, state.finding, selection.object && selection.detail.data);
  const current = useFinding(name, state.ns, headline);
  const isUnconnected = coverage.kinds === 0 && !['connected', 'connecting'].includes(connection.state);
  useOpening(name, ready && !isUnconnected && findings.isComplete ? findings.all : undefined);

  const title = [selection.object && `${selection.object.kind} ${selection.object.name}`, name, 'Ownerscope']
    .filter(Boolean)
    .join(' · ');
  useEffect(() => {
    document.title = title;
  }, [title, state]);

  function departure(gone: string): ReactNode {
    if (at) return <NotThen error={selection.detail.error ?? selection.graph.error} />;
    const words = (
      <Departed
        object={selection.object}
        wasDeleted={selection.wasDeleted}
        status={status}
        findings={findings.all}
        current={current}
      />
    );
    // The finding of a loop is about copies that have gone, and says more than the deletion of one.
    if (selection.object || !hasHistory || headline?.type === 'collected-again') return words;
    if (state.finding !== undefined && !findings.lists)
      return <Pending query={findings.query} what="the finding" />;
    return (
      <GoneLink uid={gone} isOnMap={mapQuery !== undefined}>
        {words}
      </GoneLink>
    );
  }

  function mainPanes(): Omit<ComponentProps<typeof Panes>, 'list' | 'selectionKey'> {
    const departed = uid !== undefined && selection.isGone && departure(uid);
    const foot = hasHistory && <TimeStrip now={status.now} />;
    if (mapQuery && ready) {
      const place = [mapQuery.namespace, mapQuery.manager].join();
      const { group } = state;
      const details =
        uid === undefined ? (
          <LiveMapSummary key={group ?? place} query={group ? { manager: group } : mapQuery} />
        ) : (
          departed || <SelectionDetails selection={selection} finding={current} />
        );
      const detail = departed ? undefined : selection.detail.data;
      const centre = <LiveMap key={place} query={mapQuery} detail={detail} {...canvas} />;
      return { centreName: 'Map', lead: (uid ?? group) ? 'details' : 'centre', centre, foot, details };
    }
    if (departed) return { centreName: 'Graph', lead: 'centre', centre: departed, foot };
    if (uid !== undefined && (ready || selection.graph.data)) {
      const centre = <SelectionGraph selection={selection} {...canvas} />;
      return {
        centreName: 'Graph',
        lead: 'details',
        centre,
        foot,
        details: <SelectionDetails selection={selection} finding={current} />,
      };
    }
    if (!ready) return { centreName: 'Overview', lead: 'centre', centre: <Syncing status={status} /> };
    if (page === 'deleted' && hasHistory) {
      const details = state.gone && <CascadePane uid={state.gone} />;
      return {
        centreName: 'Deleted',
        lead: details ? 'details' : 'centre',
        centre: <DeletedPage />,
        details,
      };
    }
    if (status.objectCount === 0)
      return { centreName: 'Overview', lead: 'centre', centre: <NothingInSight status={status} /> };
    if (page === 'finalizers') {
      const lead = finalizer ? 'details' : 'centre';
      return { centreName: 'Finalizers', lead, centre: <FinalizersPage />, details: <HoldersPane /> };
    }
    if (page === 'controllers') {
      const lead = state.controller ? 'details' : 'centre';
      return { centreName: 'Controllers', lead, centre: <ControllersPage />, details: <ControllerPane /> };
    }
    if (page === 'kinds') {
      const lead = state.edge ? 'details' : 'centre';
      return { centreName: 'Kinds', lead, centre: <KindsPage />, details: state.edge && <EdgePane /> };
    }
    const centre = page ? <OverviewPage /> : <Pending query={findings.query} what="the cluster" />;
    return { centreName: 'Overview', lead: kind ? 'list' : 'centre', centre };
  }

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
        {at && <PastBanner at={at} selection={selection} />}
        {isUnconnected ? (
          <main className="flex-1 overflow-y-auto bg-canvas">
            <Unconnected title={`Cannot read ${name}`} connection={connection} />
          </main>
        ) : (
          <Panes
            list={
              at ? (
                <MomentsPane at={at} now={status.now} />
              ) : (
                <Sidebar status={status} findings={findings} current={headline} />
              )
            }
            listName={at && 'Moments'}
            selectionKey={[
              uid,
              page,
              finalizer,
              state.group,
              state.controller,
              state.edge,
              state.gone,
            ].join()}
            {...mainPanes()}
          />
        )}
      </div>
      <ActionHost />
      <RunbookHost />
    </WorkspaceContext>
  );
}
