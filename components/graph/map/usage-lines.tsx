import type { ReactNode } from 'react';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { MapNode } from '@/lib/model/diagnosis/owner-map';
import { uidsOf } from '../forecast-marks';
import type { Rect } from '../geometry';
import { type MapLayout, usageLine } from './map-layout';

interface UsageLinesProps {
  detail: Detail;
  nodes: readonly MapNode[];
  layout: MapLayout;
}

/** From the selected card to what it uses and what uses it, or to the stack that holds that. The details list them too. */
export function UsageLines({
  detail: { object, uses = [], usedBy = [] },
  nodes,
  layout,
}: UsageLinesProps): ReactNode {
  const from = layout.boxes.get(object.uid);
  if (!from) return null;
  // An open stack comes before its members, so their own cards win.
  const places = new Map(nodes.flatMap((node) => uidsOf(node).map((uid) => [uid, node.id])));
  const ends = new Map<Rect, string>();
  for (const { uid, relation } of [...uses, ...usedBy]) {
    const box = layout.boxes.get(places.get(uid) ?? '');
    if (box && box !== from) ends.set(box, relation);
  }
  const lines = [...ends].map(([to, relation]) => ({ ...usageLine(from, to), relation, top: to.y + 4 }));
  return (
    <div aria-hidden className="pointer-events-none absolute inset-0 text-accent">
      <svg fill="none" stroke="currentColor" strokeWidth="1.5" className="size-full overflow-visible">
        {lines.map(({ path }) => (
          <path key={path} d={path} strokeDasharray="2 3" />
        ))}
      </svg>
      {lines.map(({ path, lane, top, relation }) => (
        <span
          key={path}
          className="absolute -translate-x-1/2 rounded bg-canvas px-0.5 text-[10.5px] leading-[13px] whitespace-nowrap"
          style={{ left: lane, top }}
        >
          {relation}
        </span>
      ))}
    </div>
  );
}
