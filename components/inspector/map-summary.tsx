import type { ReactNode } from 'react';
import { toManagerMap, useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { TallyBadges } from '@/components/ui/health';
import { KindIcon } from '@/components/ui/kind-mark';
import { Notice } from '@/components/ui/notice';
import { ObjectLink } from '@/components/ui/object-link';
import { ObjectRows } from '@/components/ui/object-rows';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { ViewLink } from '@/components/ui/view-link';
import { sortOf } from '@/lib/model/diagnosis/manager';
import type { OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { counted, formatCount, listed } from '@/lib/model/text/sentence';

export function Members({ map: { members, memberCount, manager } }: { map: OwnerMap }): ReactNode {
  const { mode } = useWorkspace();
  const { state } = useViewState();
  const link = manager && mode !== 'frozen' && state.manager !== manager.id && (
    <ViewLink to={toManagerMap(manager)} className={buttonClass({ size: 'small' })}>
      Map them all
    </ViewLink>
  );
  return (
    <Section title="Members" action={link}>
      {memberCount > 0 ? (
        <ObjectRows objects={members} total={memberCount} first={12} />
      ) : (
        <p className="text-muted">None is in sight.</p>
      )}
    </Section>
  );
}

/** A whole namespace or manager in words. */
export function MapSummary({ map }: { map: OwnerMap }): ReactNode {
  const { namespace, manager, tally, failing, kinds, unseenKinds, past } = map;
  if (!manager && !namespace)
    return <p className="p-4 text-muted">It is not in sight, and nor is anything in it.</p>;
  const isCalm =
    !past && tally.objects > 0 && tally.failing + tally.flagged + tally.progressing + tally.unknown === 0;
  const own = manager ? manager.record : map.subject?.name === namespace && map.subject;
  return (
    <div className="space-y-4 p-4 xl:px-[18px]">
      <header className="space-y-1">
        <p className="wrap-anywhere text-muted">
          {manager ? sortOf(manager) : 'Namespace'}
          {manager?.namespace && ` in ${manager.namespace}`}
        </p>
        <h2 className="text-xl font-semibold wrap-anywhere">{manager?.name ?? namespace}</h2>
        <p className="flex flex-wrap items-center gap-1.5">
          {isCalm && <Badge>nothing in sight is failing</Badge>}
          <TallyBadges tally={tally} /> {counted(tally.objects, 'object')}
        </p>
      </header>
      {unseenKinds.length > 0 && (
        <Notice>Not read in full, so something may be missing: {listed(unseenKinds).summary}.</Notice>
      )}
      {failing.length > 0 && (
        <Section title="Failing">
          <Rows total={tally.failing}>
            {failing.map(({ object, health }) => (
              <li key={object.uid}>
                <ObjectLink object={object} />
                <p className="text-sm wrap-anywhere text-body">{health.summary}</p>
              </li>
            ))}
          </Rows>
        </Section>
      )}
      {manager && <Members map={map} />}
      {kinds.length > 0 && (
        <Section title="Kinds">
          <Rows first={12}>
            {kinds.map(({ groupKind, kind, count }) => (
              <li key={groupKind} title={groupKind} className="flex items-center gap-2">
                <KindIcon kind={kind} className="size-3.5 shrink-0 text-muted" />
                <span className="flex-1 truncate">{kind}</span>{' '}
                <span className="text-muted tabular-nums">{formatCount(count)}</span>
              </li>
            ))}
          </Rows>
        </Section>
      )}
      {own && (
        <Section title="The object itself">
          <ObjectLink object={own} />
        </Section>
      )}
    </div>
  );
}
