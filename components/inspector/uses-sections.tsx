import type { ReactNode } from 'react';
import { useMap } from '@/components/data/use-map';
import { ObjectLink } from '@/components/ui/object-link';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import type { Detail, UsageRef } from '@/lib/model/diagnosis/detail';
import type { Manager } from '@/lib/model/diagnosis/manager';
import { Members } from './map-summary';

function Usages({
  title,
  usages = [],
  total,
}: {
  title: string;
  usages?: UsageRef[];
  total?: number;
}): ReactNode {
  if (usages.length === 0) return null;
  return (
    <Section title={title}>
      <Rows total={total}>
        {usages.map((usage) => (
          <li key={usage.uid} className="flex items-baseline justify-between gap-3">
            <ObjectLink object={usage} />{' '}
            <span className="shrink-0 text-sm text-muted">{usage.relation}</span>
          </li>
        ))}
      </Rows>
    </Section>
  );
}

export function UsesSections({ detail }: { detail: Detail }): ReactNode {
  return (
    <>
      <Usages title="Uses" usages={detail.uses} total={detail.usesCount} />
      <Usages title="Used by" usages={detail.usedBy} total={detail.usedByCount} />
      {detail.usesUnknown && (
        <p className="text-muted">
          Not every Pod and workload is in sight, so there may be uses that are not known.
        </p>
      )}
    </>
  );
}

/** Of an Application, a Kustomization or a release's record. */
export function MembersSection({ manager }: { manager: Manager }): ReactNode {
  const { data } = useMap({ manager: manager.id });
  return data && <Members map={data} />;
}
