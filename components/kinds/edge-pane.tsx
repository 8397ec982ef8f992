import { CircleCheck, MousePointerClick } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { REFERENCE_STATES } from '@/components/findings/words';
import { Badge } from '@/components/ui/badge';
import { EmptyState } from '@/components/ui/empty-state';
import { ObjectLink } from '@/components/ui/object-link';
import { Pending } from '@/components/ui/pending';
import { Section } from '@/components/ui/section';
import { kindsEndpoint, type References, referencesEndpoint } from '@/lib/model/api/summaries';
import { kindNameOf } from '@/lib/model/objects/ref';
import { formatCount, plural } from '@/lib/model/text/sentence';
import { edgeId, endsOf } from './edge-id';
import { flagsOf, titleOf } from './words';

function Reference({
  object,
  terminating,
  owner,
  controller,
  blockOwnerDeletion,
  state,
}: References['items'][number]): ReactNode {
  const isValid = state === 'valid';
  return (
    <li>
      <div className="flex items-start justify-between gap-2">
        <ObjectLink object={object} className="font-medium">
          {object.name}
        </ObjectLink>{' '}
        {terminating ? (
          <Badge tone="warn">terminating</Badge>
        ) : (
          <span className="max-w-[40%] shrink-0 truncate text-sm text-muted">{object.namespace}</span>
        )}
      </div>
      <div className="text-sm wrap-anywhere text-body">
        {controller ? 'controlled' : 'owned'} by{' '}
        {isValid || owner.hidden ? (
          <ObjectLink object={owner}>{owner.hidden ? undefined : owner.name}</ObjectLink>
        ) : (
          owner.name
        )}
        {blockOwnerDeletion && ', blocking'}{' '}
        {!isValid && <Badge tone={state === 'unknown' ? 'neutral' : 'warn'}>{REFERENCE_STATES[state]}</Badge>}
      </div>
    </li>
  );
}

/** The objects behind one line of the Kinds page. */
export function EdgePane(): ReactNode {
  const params = { name: useWorkspace().cluster };
  const { ns: namespace, edge: id = '' } = useViewState().state;
  const ends = endsOf(id);
  const { owner = '', dependent = '' } = ends ?? {};
  const edge = useEndpoint(
    kindsEndpoint,
    { params, query: { namespace } },
    { refreshOn: ['objects', 'findings'] },
  ).data?.edges.find((other) => edgeId(other) === id);
  const query = useEndpoint(
    referencesEndpoint,
    { params, query: { owner, dependent, namespace } },
    { refreshOn: ['objects'], enabled: ends !== undefined },
  );
  if (!ends) {
    return (
      <EmptyState icon={MousePointerClick} title="This link names no edge">
        Choose the count on a line to see its objects.
      </EmptyState>
    );
  }
  if (!query.data) return <Pending query={query} what="its objects" />;
  const { items, total } = query.data;
  if (total === 0) {
    return (
      <EmptyState icon={CircleCheck} title="No such reference">
        No {kindNameOf(dependent)} in sight{namespace && ` in namespace ${namespace}`} has an owner of kind{' '}
        {kindNameOf(owner)}.
      </EmptyState>
    );
  }
  return (
    <div className="space-y-4 p-4 xl:px-[18px]">
      <header className="space-y-1">
        <p className="text-muted">Owner references{namespace && ` in ${namespace}`}</p>
        <h2 className="text-lg font-semibold wrap-anywhere">{titleOf({ ...ends, count: total })}</h2>
        {edge && <p className="text-body first-letter:uppercase">{flagsOf(edge)}.</p>}
      </header>
      <Section title={plural(kindNameOf(dependent))}>
        <ul className="divide-y rounded-lg border *:px-3 *:py-1.5">
          {items.map((item) => (
            <Reference key={item.object.uid} {...item} />
          ))}
          {items.length < total && (
            <li className="text-sm text-muted">
              and {formatCount(total - items.length)} more. Choose a namespace to see fewer.
            </li>
          )}
        </ul>
      </Section>
    </div>
  );
}
