import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Badge } from '@/components/ui/badge';
import { TallyBadges } from '@/components/ui/health';
import { KindIcon } from '@/components/ui/kind-mark';
import { SINCE_TONES } from '@/components/ui/since';
import { sortOf } from '@/lib/model/diagnosis/manager';
import type { MapGroup, MapNode } from '@/lib/model/diagnosis/owner-map';
import { counted, formatCount } from '@/lib/model/text/sentence';
import type { ForecastMark } from '../forecast-marks';
import { MapCard, nameOf } from './map-card';
import { GROUP_GAP, HEADER_HEIGHT, ownerLine, type PlacedGroup } from './map-layout';

function titleOf({ by, manager, namespace }: MapGroup): { lead: string; name?: string } {
  if (namespace !== undefined)
    return namespace ? { lead: 'In namespace', name: namespace } : { lead: 'Cluster-scoped' };
  if (manager) return { lead: sortOf(manager), name: manager.name };
  return { lead: by === 'kubernetes' ? 'Made by Kubernetes' : 'Managed by nothing' };
}

function ownersOf(node: MapNode): { id: string; controller: boolean }[] {
  const first = node.parent === undefined ? [] : [{ id: node.parent, controller: node.controlled === true }];
  return node.type === 'object' ? [...first, ...node.otherOwners] : first;
}

/** The lines as two paths, solid for controllers and dashed for other owners, and in words for each card. */
function linesOf({ group, boxes }: PlacedGroup): {
  solid: string;
  dashed: string;
  words: Map<string, string>;
} {
  const lines = { solid: '', dashed: '', words: new Map<string, string>() };
  const byId = new Map(group.nodes.map((node) => [node.id, node]));
  for (const node of group.nodes) {
    for (const { id, controller } of ownersOf(node)) {
      const [owner, from, to] = [byId.get(id), boxes.get(id), boxes.get(node.id)];
      if (owner?.type !== 'object' || !from || !to) continue;
      lines[controller ? 'solid' : 'dashed'] += ownerLine(from, to);
      const told = `${controller ? 'Controlled' : 'Owned'} by ${owner.object.kind} ${nameOf(owner)}. `;
      lines.words.set(node.id, (lines.words.get(node.id) ?? '') + told);
    }
  }
  return lines;
}

interface GroupProps {
  placed: PlacedGroup;
  /** The id of a card or a group. */
  selected: string | undefined;
  tabStop: string | undefined;
  canToggle: boolean;
  isPast: boolean;
  marks: ReadonlyMap<string, ForecastMark> | undefined;
}

export function Group({ placed, selected, tabStop, canToggle, isPast, marks }: GroupProps): ReactNode {
  const { group, height, boxes } = placed;
  const { id, open, manager, tally, goneSince = 0 } = group;
  const { lead, name } = titleOf(group);
  const title = name ? `${lead} ${name}` : lead;
  const { solid, dashed, words } = useMemo(() => linesOf(placed), [placed]);
  return (
    <div
      role="group"
      aria-label={title}
      className={clsx(
        'relative rounded-[14px] bg-surface/55 ring-1 [content-visibility:auto] ring-inset',
        selected === id ? 'ring-2 ring-accent/45' : 'ring-edge',
      )}
      style={{ height, marginBottom: GROUP_GAP }}
    >
      <div className="flex items-center pl-2 text-sm text-body" style={{ height: HEADER_HEIGHT }}>
        <button
          type="button"
          data-toggle={id}
          tabIndex={-1}
          disabled={!canToggle}
          aria-label={`${open ? 'Close' : 'Open'} ${title}`}
          className="grid size-6 shrink-0 place-items-center rounded-md text-muted enabled:hover:bg-soft"
        >
          <ChevronRight className={clsx('size-3.5', open && 'rotate-90')} />
        </button>
        <button
          type="button"
          data-node={id}
          tabIndex={tabStop === id ? 0 : -1}
          aria-expanded={open}
          aria-current={selected === id}
          className="flex h-6 min-w-0 scroll-m-16 items-center gap-1.5 rounded-md pr-1.5 whitespace-nowrap hover:text-ink"
        >
          {manager && (
            <KindIcon
              kind={group.namespace === undefined ? manager.noun : 'Namespace'}
              className="size-3.5 shrink-0"
            />
          )}
          <span className="truncate">
            {lead} <b className="font-semibold">{name}</b>
          </span>{' '}
          <span className="px-0.5 text-muted">{counted(tally.objects, 'object')}</span>{' '}
          <TallyBadges tally={tally} />
          {goneSince > 0 && <Badge tone={SINCE_TONES.gone}>{formatCount(goneSince)} gone since</Badge>}
        </button>
      </div>
      <svg
        aria-hidden
        fill="none"
        stroke="currentColor"
        strokeWidth="1.25"
        className="pointer-events-none absolute inset-0 size-full text-wire"
      >
        <path d={dashed} strokeDasharray="5 4" />
        <path d={solid} />
      </svg>
      {group.nodes.map((node) => {
        const { x = 0, y = 0 } = boxes.get(node.id) ?? {};
        return (
          <MapCard
            key={node.id}
            {...{ node, x, y, canToggle, isPast }}
            description={words.get(node.id) ?? ''}
            selected={node.id === selected}
            isTabStop={node.id === tabStop}
            mark={marks?.get(node.id)}
          />
        );
      })}
    </div>
  );
}
