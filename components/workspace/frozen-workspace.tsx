'use client';

import { type ReactNode, useCallback } from 'react';
import { useViewState } from '@/components/data/view-state';
import { WorkspaceContext } from '@/components/data/workspace-context';
import { FindingRow } from '@/components/findings/finding-row';
import { currentOf } from '@/components/findings/groups';
import { GraphCanvas } from '@/components/graph/graph-canvas';
import { Inspector } from '@/components/inspector/inspector';
import type { Scene } from '@/lib/model/history/incident';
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
  const { capturedAt, findings, neighbourhood, details } = scene;
  const canOpen = useCallback((uid: string) => details.some(({ object }) => object.uid === uid), [details]);
  const now = useCallback(() => Date.parse(capturedAt), [capturedAt]);
  const uid = state.uid !== undefined && canOpen(state.uid) ? state.uid : scene.uid;
  const { workspace, pictureRef } = useWorkspaceValue({
    cluster,
    mode: 'frozen',
    uid,
    now,
    signals: scene.signals,
    canOpen,
  });
  const detail = details.find(({ object }) => object.uid === uid);
  const current = currentOf(findings, { ...state, uid });
  return (
    <WorkspaceContext value={workspace}>
      <div className="flex h-dvh flex-col">
        <TopBar>{header}</TopBar>
        <Panes
          selectionKey={state.uid ?? ''}
          lead={state.uid ? 'details' : 'list'}
          list={
            <div className="relative min-h-0 flex-1 overflow-y-auto">
              {aside}
              {findings.length > 0 && (
                <ul aria-label="Findings" className="border-t">
                  {findings.map((finding) => (
                    <FindingRow key={finding.id} finding={finding} current={finding.id === current?.id} />
                  ))}
                </ul>
              )}
            </div>
          }
          centreName="Graph"
          centre={<GraphCanvas graph={neighbourhood} pictureRef={pictureRef} />}
          details={detail && <Inspector detail={detail} finding={current} />}
        />
      </div>
    </WorkspaceContext>
  );
}
