'use client';

import { type ReactNode, useCallback } from 'react';
import { useViewState } from '@/components/data/view-state';
import { WorkspaceContext } from '@/components/data/workspace-context';
import { FindingRow } from '@/components/findings/finding-row';
import { currentOf } from '@/components/findings/groups';
import { GraphCanvas } from '@/components/graph/graph-canvas';
import { MapCanvas } from '@/components/graph/map/map-canvas';
import { Inspector } from '@/components/inspector/inspector';
import { MapSummary } from '@/components/inspector/map-summary';
import { headlineOf } from '@/lib/model/diagnosis/headline';
import type { Scene } from '@/lib/model/history/incident';
import { PastStrip } from './banner';
import { MapTitle } from './map-panes';
import { Panes } from './panes';
import { TopBar } from '@/components/shell/top-bar';
import { useWorkspaceValue } from './use-workspace-value';

interface FrozenWorkspaceProps {
  scene: Scene;
  cluster?: string;
  /** In the top bar. */
  header: ReactNode;
  /** Above the findings. */
  aside: ReactNode;
}

/** The same screen from a captured scene: its clock stands still, and it asks the cluster nothing. */
export function FrozenWorkspace({ scene, cluster = '', header, aside }: FrozenWorkspaceProps): ReactNode {
  const { state } = useViewState();
  const { capturedAt, findings, neighbourhood, map, details } = scene;
  const canOpen = useCallback((uid: string) => details.some(({ object }) => object.uid === uid), [details]);
  const now = useCallback(() => Date.parse(capturedAt), [capturedAt]);
  const uid =
    state.uid !== undefined && canOpen(state.uid) ? state.uid : map?.isWhole ? undefined : scene.uid;
  const { workspace, pictureRef } = useWorkspaceValue({
    cluster,
    mode: 'frozen',
    at: neighbourhood.past?.at,
    uid,
    now,
    signals: scene.signals,
    canOpen,
  });
  const detail = details.find(({ object }) => object.uid === uid);
  const current = currentOf(findings, state.finding, detail);
  return (
    <WorkspaceContext value={workspace}>
      <div className="flex h-dvh flex-col">
        <TopBar>{header}</TopBar>
        {neighbourhood.past && <PastStrip {...neighbourhood.past} />}
        <Panes
          selectionKey={state.uid ?? ''}
          lead={state.uid ? 'details' : 'list'}
          list={
            <div className="relative min-h-0 flex-1 overflow-y-auto">
              {aside}
              {findings.length > 0 && (
                <ul aria-label="Findings" className="border-t">
                  {findings.map((finding) => (
                    <FindingRow
                      key={finding.id}
                      finding={headlineOf(finding)}
                      current={finding.id === current?.id}
                    />
                  ))}
                </ul>
              )}
            </div>
          }
          centreName={map ? 'Map' : 'Graph'}
          centre={
            map ? (
              <MapCanvas
                map={map.drawn}
                detail={detail}
                tools={<MapTitle map={map.drawn} />}
                pictureRef={pictureRef}
              />
            ) : (
              <GraphCanvas graph={neighbourhood} pictureRef={pictureRef} />
            )
          }
          details={
            detail ? <Inspector detail={detail} finding={current} /> : map && <MapSummary map={map.drawn} />
          }
        />
      </div>
    </WorkspaceContext>
  );
}
