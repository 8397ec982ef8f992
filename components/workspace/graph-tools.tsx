import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { WhatIfDelete } from '@/components/actions/what-if-delete';
import { toNamespaceMap, useViewState } from '@/components/data/view-state';
import { useCanAct } from '@/components/data/workspace-context';
import { Button, buttonClass } from '@/components/ui/button';
import { ViewLink } from '@/components/ui/view-link';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import type { Ref } from '@/lib/model/objects/ref';

export function GraphTools({ graph, object }: { graph: Neighbourhood; object: Ref | undefined }): ReactNode {
  const { state, go } = useViewState();
  const canAct = useCanAct();
  const isStuck = graph.nodes.some((node) => node.type === 'object' && node.deletion?.state === 'stuck');
  const ns = object?.kind === NAMESPACE ? object.name : object?.namespace;
  return (
    <>
      {!graph.past && (graph.view === 'why' || state.view !== undefined) && (
        <span className="relative">
          <select
            aria-label="What the graph shows"
            value={state.view ?? graph.view}
            onChange={({ target }) =>
              go({ view: target.value === 'why' ? undefined : target.value, expand: undefined })
            }
            className={`${buttonClass()} cursor-pointer appearance-none pr-7`}
          >
            <option value="why">{isStuck ? 'Why it is stuck' : 'What it waits for'}</option>
            <option value="owners">Owner tree</option>
          </select>
          <ChevronDown className="pointer-events-none absolute top-[9px] right-2 size-3.5 text-muted" />
        </span>
      )}
      {object && canAct && <WhatIfDelete key={object.uid} object={object} />}
      {object && ns && (
        <ViewLink to={{ ...toNamespaceMap(ns), uid: object.uid }} className={buttonClass()}>
          Map
        </ViewLink>
      )}
      {state.expand && <Button onClick={() => go({ expand: undefined })}>Fold stacks</Button>}
    </>
  );
}
