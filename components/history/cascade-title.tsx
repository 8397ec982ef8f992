import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { KindMark } from '@/components/ui/kind-mark';
import { MiddleCut } from '@/components/ui/middle-cut';
import type { Cascade } from '@/lib/model/history/cascade';
import { formatCount } from '@/lib/model/text/sentence';

export function UnsettledBadge(): ReactNode {
  return (
    <Badge tone="warn" title="The order of events allows another reason too">
      unsettled
    </Badge>
  );
}

/** The root of a cascade, and how many went by it. `children` follow its kind. */
export function CascadeTitle({ cascade, children }: { cascade: Cascade; children?: ReactNode }): ReactNode {
  const { root, objectCount, terminating } = cascade;
  const others = objectCount - (terminating || root.hidden ? 0 : 1);
  return (
    <>
      <KindMark kind={root.kind} small />
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-1.5">
          <MiddleCut
            text={root.hidden ? 'An object that you may not see' : root.name}
            className="font-semibold"
          />{' '}
          {others > 0 && <Badge>+{formatCount(others)}</Badge>}{' '}
          {terminating && <Badge tone="warn">terminating</Badge>}
        </span>{' '}
        <span className="block truncate text-sm text-body">
          {root.kind}
          {root.namespace && ` in ${root.namespace}`}
          {children}
        </span>
      </span>
    </>
  );
}
