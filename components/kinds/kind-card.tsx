import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { VERDICTS } from '@/components/ui/verdict-badge';
import { ViewLink } from '@/components/ui/view-link';
import { TONES } from '@/components/ui/badge';
import type { KindNode } from '@/lib/model/api/summaries';
import { apiGroupOf, kindNameOf } from '@/lib/model/objects/ref';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { CARD_WIDTH, heightOf, type Point, SHOWN_FINALIZERS } from './layout';

function FinalizerPill({ name, verdict, count }: KindNode['finalizers'][number]): ReactNode {
  const { tone, Icon } = VERDICTS[verdict];
  const words = `${name}, ${verdict}, on ${counted(count, 'object')}`;
  return (
    <ViewLink
      to={{ uid: undefined, page: 'finalizers', finalizer: name }}
      aria-label={`Finalizer ${words}`}
      title={words}
      className={clsx(
        'mx-1.5 mb-0.5 flex h-[18px] items-center gap-1 rounded-md px-1 text-xs',
        TONES[verdict === 'alive' ? 'neutral' : tone],
      )}
    >
      <Icon className="size-3 shrink-0 stroke-3" />
      <span className="truncate">{name}</span>
    </ViewLink>
  );
}

/** A kind with its count and its finalizers. Without `at` it takes its place in the flow. */
export function KindCard({ kind, at }: { kind: KindNode; at?: Point }): ReactNode {
  const { groupKind, count, finalizers } = kind;
  const shown = finalizers.length > SHOWN_FINALIZERS + 1 ? finalizers.slice(0, SHOWN_FINALIZERS) : finalizers;
  return (
    <div
      role="group"
      aria-label={`Kind ${groupKind}`}
      style={{ width: CARD_WIDTH, height: heightOf(kind), left: at?.x, top: at?.y }}
      className={clsx(
        'rounded-[10px] border border-edge bg-surface',
        at && 'absolute',
        count === 0 && 'border-dashed',
      )}
    >
      <ViewLink
        to={{ tab: 'browse', kind: groupKind }}
        title={groupKind}
        className="block rounded-[10px] px-2.5 py-[5px] hover:bg-hover"
      >
        <span className="block truncate font-semibold">{kindNameOf(groupKind)}</span>{' '}
        <span className="flex justify-between gap-2 text-sm text-muted">
          <span className="truncate">{apiGroupOf(groupKind) || 'core'}</span>{' '}
          <span className="shrink-0 tabular-nums">{count === 0 ? 'none seen' : formatCount(count)}</span>
        </span>
      </ViewLink>
      {shown.map((finalizer) => (
        <FinalizerPill key={finalizer.name} {...finalizer} />
      ))}
      {shown.length < finalizers.length && (
        <ViewLink
          to={{ uid: undefined, page: 'finalizers' }}
          className="block px-2.5 text-xs text-muted hover:underline"
        >
          {counted(finalizers.length - shown.length, 'more finalizer')}
        </ViewLink>
      )}
    </div>
  );
}
