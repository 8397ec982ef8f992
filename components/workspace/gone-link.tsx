import { type ReactNode, useEffect } from 'react';
import { useViewState } from '@/components/data/view-state';
import { CascadePane } from '@/components/history/cascade-pane';
import { useObjectHistory } from '@/components/history/use-object-history';
import { Pending } from '@/components/ui/pending';

interface GoneLinkProps {
  uid: string;
  isOnMap: boolean;
  /** What to say if the history has no deletion of it. */
  children: ReactNode;
}

/** A link to an object that has gone opens its cascade: beside the map if it names one, or else among the others. */
export function GoneLink({ uid, isOnMap, children }: GoneLinkProps): ReactNode {
  const { go } = useViewState();
  const history = useObjectHistory(uid, true);
  const isRecorded = history.data?.deletion?.goneAt !== undefined;
  useEffect(() => {
    if (isRecorded && !isOnMap) go({ gone: uid }, { replace: true });
  }, [isRecorded, isOnMap, uid, go]);
  if (isRecorded) return isOnMap && <CascadePane uid={uid} />;
  return history.isFetched ? children : <Pending query={history} what="its history" />;
}
