import type { ReactNode } from 'react';
import { SEVERITY_TONES } from '@/components/findings/words';
import { Badge } from '@/components/ui/badge';
import { SentenceText } from '@/components/ui/sentence-text';
import { formatMoment } from '@/components/ui/time';
import type { FleetItem } from '@/lib/model/api/fleet';
import { severitySchema } from '@/lib/model/diagnosis/finding';
import { livePath } from '@/lib/model/live-path';
import { formatDuration } from '@/lib/model/text/duration';
import { counted, formatCount } from '@/lib/model/text/sentence';

const LINK = 'underline decoration-wire underline-offset-3 hover:decoration-current';
const NOTE = 'block text-sm font-normal wrap-anywhere text-muted';

interface RowProps {
  item: FleetItem;
  now: number;
}

export function isOutOfSight({ silent, connection }: FleetItem): boolean {
  return silent ?? !['connected', 'connecting'].includes(connection.state);
}

/** Another server's address comes from the database, and must not be able to run a script. */
function hrefOf(
  { name, url = '' }: FleetItem,
  view: Omit<Parameters<typeof livePath>[0], 'cluster'> = {},
): string {
  return (/^https?:\/\//.test(url) ? url : '') + livePath({ cluster: name, ...view });
}

function State({ item }: { item: FleetItem }): ReactNode {
  const { silent, mode, connection, ready } = item;
  if (isOutOfSight(item)) return <Badge tone="bad">{silent ? 'not reporting' : connection.state}</Badge>;
  if (mode !== 'live') return <Badge>{mode}</Badge>;
  return <Badge>{ready ? 'connected' : 'reading'}</Badge>;
}

function Connection({ item, now }: RowProps): ReactNode {
  const { connection, ready, gapCount, url, seenAt } = item;
  return (
    <>
      <span className="flex flex-wrap gap-1">
        <State item={item} />
        {ready && gapCount > 0 && !isOutOfSight(item) && (
          <Badge tone="warn">{counted(gapCount, 'kind')} unseen</Badge>
        )}
      </span>
      {ready && connection.message && (
        <span title={connection.message} className="mt-1 line-clamp-2 text-sm wrap-anywhere text-muted">
          {connection.message}
        </span>
      )}
      {url && (
        <span className={`${NOTE} mt-1`}>
          Reported{' '}
          <time dateTime={seenAt} title={formatMoment(seenAt)}>
            {formatDuration(now - Date.parse(seenAt))} ago
          </time>
        </span>
      )}
    </>
  );
}

function Counts({ item }: { item: FleetItem }): ReactNode {
  const { counts, acceptedCount, restricted } = item;
  const present = severitySchema.options.filter((severity) => counts[severity] > 0);
  return (
    <>
      <span className="flex flex-wrap gap-1">
        {present.length === 0 && <span className="text-muted">None</span>}
        {present.map((severity) => (
          <Badge key={severity} tone={SEVERITY_TONES[severity]}>
            {formatCount(counts[severity])} {severity}
          </Badge>
        ))}
      </span>
      {acceptedCount > 0 && (
        <a href={hrefOf(item, { show: 'accepted' })} className={`${NOTE} ${LINK} mt-1`}>
          {formatCount(acceptedCount)} accepted
        </a>
      )}
      {restricted && <span className={`${NOTE} mt-1`}>Within your rights</span>}
      {isOutOfSight(item) && <span className={`${NOTE} mt-1`}>As last seen</span>}
    </>
  );
}

export function FleetRow({ item, now }: RowProps): ReactNode {
  const { name, url, ready, newCount, worst } = item;
  return (
    <tr className="border-t align-top">
      <th scope="row" className="font-semibold wrap-anywhere">
        <a href={hrefOf(item)} className={LINK}>
          {name}
        </a>
        {url && <span className={NOTE}>{url.replace(/^https:\/\//, '')}</span>}
      </th>
      <td>
        <Connection item={item} now={now} />
      </td>
      {ready ? (
        <>
          <td>
            <Counts item={item} />
          </td>
          <td className="whitespace-nowrap">
            {newCount > 0 ? (
              <a href={hrefOf(item, { show: 'new' })} className={`${LINK} font-semibold`}>
                {formatCount(newCount)} new
              </a>
            ) : (
              <span className="text-muted">0</span>
            )}
          </td>
          <td>
            {worst && (
              <a
                href={hrefOf(item, { finding: worst.id, uid: worst.objects[0]?.uid })}
                className="group block"
              >
                <span className="line-clamp-2 font-medium underline-offset-2 group-hover:underline">
                  <SentenceText sentence={worst.title} plain />
                </span>
                <span className="line-clamp-2 text-sm text-body">
                  <SentenceText sentence={worst.brief} plain />
                </span>
              </a>
            )}
          </td>
        </>
      ) : (
        <td colSpan={3} className="wrap-anywhere text-muted">
          Not known. {item.connection.message}
        </td>
      )}
    </tr>
  );
}
