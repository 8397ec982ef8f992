import { History, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasStatus } from '@/components/data/api';
import { toNamespaceMap, type ViewPatch } from '@/components/data/view-state';
import { buttonClass } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Pending } from '@/components/ui/pending';
import { SentenceText } from '@/components/ui/sentence-text';
import { Spinner } from '@/components/ui/spinner';
import { ViewLink } from '@/components/ui/view-link';
import type { Cascade, DeletedObject } from '@/lib/model/history/cascade';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { Ref } from '@/lib/model/objects/ref';
import { UnsettledBadge } from './cascade-title';
import { CascadeTree } from './cascade-tree';
import { DeletionFacts } from './deletion-facts';
import { Lives } from './lives';
import { momentBefore } from './moments';
import { useChosenTimeline } from './range';
import { SavedManifest } from './saved-manifest';
import { useObjectHistory } from './use-object-history';

function placeOf({ kind, name, namespace, uid }: Ref): ViewPatch {
  if (kind === NAMESPACE) return toNamespaceMap(name);
  return namespace ? { ...toNamespaceMap(namespace), uid } : { uid, page: undefined };
}

/** Leads to the moment before the whole cascade, when its owners were still there too. */
function AsItWas({
  deletion,
  cascade,
}: {
  deletion: DeletedObject;
  cascade: Cascade | undefined;
}): ReactNode {
  const reach = useChosenTimeline().data?.reach;
  const at = momentBefore((cascade ?? deletion).beganAt, deletion.createdAt, reach);
  return (
    <ViewLink to={{ ...placeOf(deletion.object), at }} className={buttonClass({ variant: 'primary' })}>
      <History /> See it as it was
    </ViewLink>
  );
}

/** One object that has gone: why, when and by whom, and all that went with it. */
export function CascadePane({ uid }: { uid: string }): ReactNode {
  const query = useObjectHistory(uid, true);
  const history = query.data;
  if (hasStatus(query.error, 404)) {
    return (
      <EmptyState icon={SearchX} title="That deletion is not in the history">
        It may be older than the history reaches, or outside what you may see.
      </EmptyState>
    );
  }
  if (!history) return <Pending query={query} what="the cascade" />;
  const { object, deletion, cascade } = history;
  return (
    <div className="space-y-4 p-4 xl:px-[18px]">
      <header className="space-y-1">
        <p className="wrap-anywhere text-muted">
          {object.kind}
          {object.namespace && ` in ${object.namespace}`}
          {deletion && (deletion.goneAt ? ' · deleted' : ' · terminating')}
        </p>
        <h2 className="text-xl font-semibold wrap-anywhere">{object.name}</h2>
        {deletion ? (
          <p>
            {deletion.unsettled && <UnsettledBadge />} <SentenceText sentence={deletion.why} plain="bold" />
          </p>
        ) : (
          <Spinner>No deletion of it is recorded yet. One shows within seconds.</Spinner>
        )}
      </header>
      {deletion && <DeletionFacts deletion={deletion} history={history} />}
      {deletion && (
        <div className="flex flex-wrap gap-2">
          <AsItWas deletion={deletion} cascade={cascade} />
          {!deletion.goneAt && (
            <ViewLink to={{ uid, page: undefined }} className={buttonClass()}>
              What it waits for
            </ViewLink>
          )}
        </div>
      )}
      {cascade && history.members.length > 1 && <CascadeTree history={history} cascade={cascade} />}
      <Lives history={history} />
      {deletion?.goneAt && <SavedManifest object={object} />}
    </div>
  );
}
