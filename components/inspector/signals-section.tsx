import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { ObjectLink } from '@/components/ui/object-link';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { Spinner } from '@/components/ui/spinner';
import { signalsEndpoint } from '@/lib/model/api/objects';
import type { Ref } from '@/lib/model/objects/ref';

/** Events are not watched, so they are asked for again while they are on the screen. */
const POLL_MS = 15_000;

function Signal({ title, message, at }: { title: ReactNode; message?: string; at?: string }): ReactNode {
  return (
    <li>
      <div className="flex items-start justify-between gap-3">
        <span className="flex min-w-0 flex-wrap items-center gap-x-1.5 font-medium wrap-anywhere">
          {title}
        </span>
        <span className="text-muted">{at && <Age since={at} />}</span>
      </div>
      {message && <p className="text-sm wrap-anywhere text-body">{message}</p>}
    </li>
  );
}

/** One object's conditions and Events, read from the API server. */
export function SignalsSection({ object }: { object: Ref }): ReactNode {
  const { cluster, uid, mode, signals } = useWorkspace();
  const { data: read, error } = useEndpoint(
    signalsEndpoint,
    { params: { name: cluster, uid: object.uid } },
    { enabled: mode === 'live', refetchInterval: POLL_MS, staleTime: POLL_MS / 3 },
  );
  const data = mode === 'live' ? read : signals?.find((kept) => kept.object.uid === object.uid);
  if (mode !== 'live' && !data) return null;
  const isSilent = data && data.conditions.length + data.events.length + data.gaps.length === 0;
  const isSelected = object.uid === uid;
  if (!isSelected && (!data || isSilent)) return null;
  return (
    <Section title={isSelected ? 'Conditions and Events' : 'Reported at the cause'}>
      {!isSelected && <ObjectLink object={object} className="block" />}
      {!data &&
        (error ? (
          <p className="text-muted">Could not be read. {error.message}</p>
        ) : (
          <Spinner>Asking the API server…</Spinner>
        ))}
      {isSilent && <p className="text-muted">None. Kubernetes keeps an Event for about an hour.</p>}
      {data && data.conditions.length > 0 && (
        <Rows>
          {data.conditions.map(({ type, status, reason, message, since }, index) => (
            <Signal
              key={index}
              title={
                <>
                  {type} <Badge>{status}</Badge>
                </>
              }
              message={message ?? reason}
              at={since}
            />
          ))}
        </Rows>
      )}
      {data && data.events.length > 0 && (
        <Rows total={data.eventCount}>
          {data.events.map(({ type, reason, message, count, at }, index) => (
            <Signal
              key={index}
              title={
                <>
                  {reason} {type === 'Warning' && <Badge tone="warn">warning</Badge>}{' '}
                  {count > 1 && <Badge>{count} times</Badge>}
                </>
              }
              message={message}
              at={at}
            />
          ))}
        </Rows>
      )}
      {data?.gaps.map(({ of, message }) => (
        <p key={of} className="wrap-anywhere text-muted">
          Its {of === 'events' ? 'Events' : of} could not be read. {message}
        </p>
      ))}
    </Section>
  );
}
