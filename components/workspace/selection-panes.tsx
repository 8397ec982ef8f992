import type { ComponentProps, ReactNode } from 'react';
import { GraphCanvas } from '@/components/graph/graph-canvas';
import { Inspector } from '@/components/inspector/inspector';
import { Pending } from '@/components/ui/pending';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { GraphTools } from './graph-tools';
import type { Selection } from './use-selection';

/** What is left of the last selection cannot be acted on, and fades if the next one is slow to come. */
const OUTGOING = 'transition-opacity inert:opacity-50 inert:delay-300';

type CanvasProps = Pick<ComponentProps<typeof GraphCanvas>, 'painting' | 'pictureRef'>;

export function SelectionGraph({
  selection: { graph, detail, request },
  ...canvas
}: { selection: Selection } & CanvasProps): ReactNode {
  if (!graph.data) return <Pending query={graph} what="the graph" />;
  const tools = (
    <div inert={detail.isPlaceholderData} className={`flex flex-wrap gap-2 ${OUTGOING}`}>
      <GraphTools graph={graph.data} object={detail.data?.object} />
    </div>
  );
  return <GraphCanvas graph={graph.data} request={request} tools={tools} {...canvas} />;
}

export function SelectionDetails({
  selection: { detail },
  finding,
}: {
  selection: Selection;
  finding: Finding | undefined;
}): ReactNode {
  if (!detail.data) return <Pending query={detail} what="the object" />;
  return (
    <div inert={detail.isPlaceholderData} className={OUTGOING}>
      <Inspector key={detail.data.object.uid} detail={detail.data} finding={finding} />
    </div>
  );
}
