import type { ReactNode } from 'react';
import { Rows } from '@/components/ui/rows';
import { SentenceText } from '@/components/ui/sentence-text';
import type { Ref } from '@/lib/model/objects/ref';
import { say } from '@/lib/model/text/sentence';

export function ObjectRows({
  objects,
  total,
  plain,
  first,
}: {
  objects: Ref[];
  total: number;
  plain?: boolean;
  first?: number;
}): ReactNode {
  return (
    <Rows total={total} first={first}>
      {objects.map((object) => (
        <li key={object.uid} className="flex items-baseline justify-between gap-3">
          <SentenceText sentence={say`${object}`} plain={plain} />
          <span className="max-w-[40%] shrink-0 truncate text-sm text-muted">{object.namespace}</span>
        </li>
      ))}
    </Rows>
  );
}
