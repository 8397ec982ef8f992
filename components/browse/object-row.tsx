import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { KindMark } from '@/components/ui/kind-mark';
import { MiddleCut } from '@/components/ui/middle-cut';
import type { ListedObject } from '@/lib/model/api/views';

/** The inside of a row that stands for one object, in a flex box. `children` stand beside its name. */
export function ObjectRow({
  object,
  terminating,
  children,
}: ListedObject & { children?: ReactNode }): ReactNode {
  return (
    <>
      <KindMark kind={object.kind} small />
      <span className="min-w-0 flex-1">
        <span className="flex items-center justify-between gap-2">
          <MiddleCut text={object.name} className="font-medium" />{' '}
          {terminating && <Badge tone="warn">terminating</Badge>}
          {children}
        </span>{' '}
        <span className="block truncate text-sm text-body">
          {object.kind}
          {object.namespace && ` in ${object.namespace}`}
        </span>
      </span>
    </>
  );
}
