import { type RefObject, useMemo, useRef, useState } from 'react';
import type { Painting, Workspace } from '@/components/data/workspace-context';
import type { Picture } from '@/components/graph/graph-canvas';

type Given = Omit<Workspace, 'paint' | 'exportPng'>;

/** Completes a workspace with what the live and the frozen one do alike. */
export function useWorkspaceValue({ cluster, mode, at, hasHistory, uid, now, signals, canOpen }: Given): {
  workspace: Workspace;
  painting: Painting | undefined;
  pictureRef: RefObject<Picture | undefined>;
} {
  const [painting, paint] = useState<Painting>();
  const pictureRef = useRef<Picture>(undefined);
  const workspace = useMemo(
    (): Workspace => ({
      ...{ cluster, mode, at, hasHistory, uid, signals, canOpen, paint },
      now: at === undefined ? now : () => Date.parse(at),
      exportPng: () => pictureRef.current?.png() ?? Promise.reject(new Error('No graph is on the screen.')),
    }),
    [cluster, mode, at, hasHistory, uid, now, signals, canOpen],
  );
  return { workspace, painting, pictureRef };
}
