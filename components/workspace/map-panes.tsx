import { Map as MapIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useRef } from 'react';
import { WhatIfDelete } from '@/components/actions/what-if-delete';
import { useMap } from '@/components/data/use-map';
import { useViewState } from '@/components/data/view-state';
import { useCanAct, useWorkspace } from '@/components/data/workspace-context';
import { MapCanvas } from '@/components/graph/map/map-canvas';
import { ClearFilter, MapFilter } from '@/components/graph/map/map-filter';
import { toggled } from '@/components/graph/map/open-state';
import { MapSummary } from '@/components/inspector/map-summary';
import { buttonClass } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { Pending } from '@/components/ui/pending';
import { ViewLink } from '@/components/ui/view-link';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { sortOf } from '@/lib/model/diagnosis/manager';
import type { MapQuery, OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { counted, formatCount } from '@/lib/model/text/sentence';

export function MapTitle({ map: { namespace, manager } }: { map: OwnerMap }): ReactNode {
  const { cluster, mode } = useWorkspace();
  const { page, ns } = useViewState().state;
  return (
    <nav
      aria-label="Place"
      className="mr-2 flex h-8 min-w-0 items-center gap-1.5 whitespace-nowrap text-muted"
    >
      {mode === 'frozen' ? (
        cluster
      ) : (
        <ViewLink
          to={{ uid: undefined, page: 'overview', ns: undefined }}
          className="truncate hover:text-ink"
        >
          {cluster}
        </ViewLink>
      )}
      <span aria-hidden>›</span>
      <ViewLink to={{ uid: undefined, page }} className="truncate">
        {manager && `${sortOf(manager)} `}
        <b className="font-semibold text-ink">{manager?.name ?? namespace ?? ns}</b>
      </ViewLink>
    </nav>
  );
}

/** A selection that came from a link or a search may be in a stack or a closed tree. It is opened to, once. */
function useReveal(map: OwnerMap | undefined, uid: string | undefined): void {
  const { state, go } = useViewState();
  const revealed = useRef<string>(undefined);
  useEffect(() => {
    if (!map || revealed.current === uid) return;
    revealed.current = uid;
    if (uid === undefined || (map.subject?.uid === uid && map.subject.kind === NAMESPACE)) return;
    if (map.groups.some(({ nodes }) => nodes.some(({ id }) => id === uid))) return;
    go({ ...toggled(state, uid, true), closed: undefined }, { replace: true });
  }, [map, uid, state, go]);
}

type LiveMapProps = { query: MapQuery; detail: Detail | undefined } & Pick<
  ComponentProps<typeof MapCanvas>,
  'painting' | 'pictureRef'
>;

export function LiveMap({ query, detail: last, ...canvas }: LiveMapProps): ReactNode {
  const [{ uid }, canAct] = [useWorkspace(), useCanAct()];
  const answer = useMap(query);
  const map = answer.data;
  useReveal(map, uid);
  if (!map) return <Pending query={answer} what="the map" />;
  const { tally, matches, subject, unseenKinds } = map;
  const detail = last?.object.uid === uid ? last : undefined;
  const whole = uid === undefined && subject?.kind === NAMESPACE ? subject : undefined;
  // The last selection's button stays until the next one's comes, or the tools would flicker.
  const target = uid === undefined ? whole : last?.object;
  const tools = (
    <>
      <MapTitle map={map} />
      <MapFilter kinds={map.kinds} past={map.past} />
      {target && canAct && (
        <span inert={uid !== undefined && !detail}>
          <WhatIfDelete key={target.uid} object={target} />
        </span>
      )}
    </>
  );
  return (
    <MapCanvas {...{ map, detail, tools }} {...canvas}>
      {matches !== undefined && (
        <p role="status" className="flex items-center gap-3 px-5 pb-3 text-body">
          {formatCount(matches)} of {counted(tally.objects, 'object')} {matches === 1 ? 'matches' : 'match'}.
          <ClearFilter />
        </p>
      )}
      {map.truncated && (
        <Notice tone="warn" className="mx-5 mb-3 w-fit text-sm">
          This is as much as can be drawn. Close something, or filter.
        </Notice>
      )}
      {tally.objects === 0 && (
        <EmptyState
          icon={MapIcon}
          title="Nothing is in sight here"
          actions={
            <ViewLink to={{ uid: undefined, page: 'overview', ns: undefined }} className={buttonClass()}>
              Go to the overview
            </ViewLink>
          }
        >
          {map.past ? 'It was empty or not there then, or is' : 'It may be empty or gone, or be'} outside what
          you may see.
          {unseenKinds.length > 0 && ` Of ${counted(unseenKinds.length, 'kind')} not all was read.`}
        </EmptyState>
      )}
    </MapCanvas>
  );
}

/** What the details show while no card is selected. */
export function LiveMapSummary({ query }: { query: MapQuery }): ReactNode {
  const answer = useMap(query);
  return answer.data ? <MapSummary map={answer.data} /> : <Pending query={answer} what="the summary" />;
}
