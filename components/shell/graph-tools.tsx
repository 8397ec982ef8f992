import type { ReactNode } from 'react';
import { WhatIfDelete } from '@/components/actions/what-if-delete';
import { useViewState } from '@/components/data/view-state';
import { Button } from '@/components/ui/button';
import { inputClass } from '@/components/ui/input';
import type { Neighbourhood } from '@/lib/model/neighbourhood';
import type { Ref } from '@/lib/model/ref';

export function GraphTools({ graph, object }: { graph: Neighbourhood; object: Ref | undefined }): ReactNode {
  const { state, go } = useViewState();
  const isStuck = graph.nodes.some((node) => node.type === 'object' && node.deletion?.state === 'stuck');
  return (
    <>
      {(graph.view === 'why' || state.view !== undefined) && (
        <select
          aria-label="What the graph shows"
          value={state.view ?? graph.view}
          onChange={({ target }) =>
            go({ view: target.value === 'why' ? undefined : target.value, expand: undefined })
          }
          className={`${inputClass} h-8 font-medium`}
        >
          <option value="why">{isStuck ? 'Why it is stuck' : 'What it waits for'}</option>
          <option value="owners">Owner tree</option>
        </select>
      )}
      {object && <WhatIfDelete key={object.uid} object={object} />}
      {state.expand && <Button onClick={() => go({ expand: undefined })}>Fold stacks</Button>}
    </>
  );
}
