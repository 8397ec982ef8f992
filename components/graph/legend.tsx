import type { ReactNode } from 'react';
import type { GraphEdge } from '@/lib/model/diagnosis/neighbourhood';
import { isFlawed } from './node-words';

const LINE = 'M0 6H18';

const ENTRIES: { words: string; mark: ReactNode; onlyWith?: (edge: GraphEdge) => boolean }[] = [
  { words: 'controller', mark: <path d={LINE} /> },
  { words: 'owner', mark: <path d={LINE} strokeDasharray="4 3" /> },
  { words: 'blocks owner’s deletion', mark: <path d="M0 6H11M11 3h6v6h-6z" className="fill-wire" /> },
  {
    words: 'waits for',
    mark: <path d="M0 6H10M10 2.5l7 3.5l-7 3.5z" className="fill-bad-solid stroke-bad-solid" />,
  },
  {
    words: 'finalizer',
    mark: <rect x="0" y="1" width="18" height="10" rx="5" className="fill-edge stroke-none" />,
  },
  {
    words: 'missing',
    mark: <rect x="2" y="1" width="14" height="10" rx="2" strokeWidth="1" strokeDasharray="2 2" />,
  },
  {
    words: 'invalid',
    mark: <path d={LINE} className="stroke-warn-solid" />,
    onlyWith: isFlawed,
  },
  {
    words: 'lost owner',
    mark: <path d={LINE} strokeDasharray="2 3" className="stroke-warn-solid" />,
    onlyWith: ({ type }) => type === 'lost',
  },
];

export function Legend({ edges }: { edges: readonly GraphEdge[] }): ReactNode {
  return (
    <ul
      aria-label="Legend"
      className="flex flex-wrap gap-x-3.5 rounded-lg border bg-surface px-3 py-1.5 text-xs text-body"
    >
      {ENTRIES.filter(({ onlyWith }) => !onlyWith || edges.some(onlyWith)).map(({ words, mark }) => (
        <li key={words} className="flex items-center gap-1.5">
          <svg aria-hidden width="18" height="12" strokeWidth="1.5" className="fill-none stroke-wire">
            {mark}
          </svg>
          {words}
        </li>
      ))}
    </ul>
  );
}
