import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { hasStatus, NO_ANSWER } from '@/components/data/api';
import type { Outage } from '@/components/data/use-cluster';
import { AboutDump, DumpSummary } from '@/components/dump/dump-notice';
import { type Tone, TONES } from '@/components/ui/badge';
import { SignInLink } from '@/components/ui/sign-in-link';
import { formatClock, formatMoment } from '@/components/ui/time';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { messageOf } from '@/lib/model/errors/problem';
import { type Past, WHAT_THE_PAST_SHOWS } from '@/lib/model/history/past';
import { listed } from '@/lib/model/text/sentence';
import type { Connection } from '@/lib/model/source/connection';

function Strip({
  tone,
  action,
  children,
}: {
  tone: Tone;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <aside
      aria-label="Notice"
      className={clsx('flex shrink-0 items-center justify-between gap-3 border-b px-4 py-1.5', TONES[tone])}
    >
      <p role={tone === 'neutral' ? undefined : 'alert'} className="wrap-anywhere [&>b]:font-semibold">
        {children}
      </p>
      {action}
    </aside>
  );
}

function OutageStrip({ since, error }: Outage): ReactNode {
  const isSignedOut = hasStatus(error, 401);
  const isRefused = error !== undefined && !hasStatus(error, NO_ANSWER);
  return (
    <Strip tone="bad" action={isSignedOut && <SignInLink />}>
      <b>{isSignedOut ? 'You are signed out.' : 'No connection to the Ownerscope server.'}</b> This is how
      things stood at {formatClock(since)}. {isRefused && !isSignedOut && messageOf(error)}{' '}
      {!isSignedOut && 'Trying again…'}
    </Strip>
  );
}

/** Labels a screen of the past, and says why it may be incomplete. */
export function PastStrip({ at, doubts, action }: Past & { action?: ReactNode }): ReactNode {
  return (
    <Strip tone="warn" action={action}>
      <b>This is the past: {formatMoment(at)}.</b> {WHAT_THE_PAST_SHOWS}
      {doubts.map((doubt) => (
        <b key={doubt}> {doubt}</b>
      ))}
    </Strip>
  );
}

interface BannerProps {
  status: ClusterItem;
  outage: Outage | undefined;
  /** Why there is no live cluster. */
  setup: Connection | undefined;
}

/** Says so whenever the screen is not the cluster as it is now. */
export function Banner({ status, outage, setup }: BannerProps): ReactNode {
  const { name, mode, connection, coverage, dump } = status;
  if (outage) return <OutageStrip {...outage} />;
  if (dump) {
    return (
      <Strip tone="neutral" action={<AboutDump status={status} dump={dump} />}>
        <DumpSummary status={status} dump={dump} />
      </Strip>
    );
  }
  if (mode === 'sample') {
    return (
      <Strip tone="neutral">
        <b>This is a recorded sample.</b> Actions are rehearsed and change no cluster. {setup?.advice}
      </Strip>
    );
  }
  if (coverage.kinds === 0) return null;
  if (connection.state !== 'connected' && connection.state !== 'connecting') {
    return (
      <Strip tone="bad">
        <b>Cannot read {name}, so this is what was last seen.</b> {connection.message} {connection.advice}
      </Strip>
    );
  }
  const stale = [
    ...new Set(coverage.gaps.filter(({ state }) => state === 'stale').map(({ groupKind }) => groupKind)),
  ];
  if (stale.length === 0) return null;
  return (
    <Strip tone="warn">
      <b>Stale: {listed(stale).summary}.</b> What was last seen of them is shown while Ownerscope reconnects.
    </Strip>
  );
}
