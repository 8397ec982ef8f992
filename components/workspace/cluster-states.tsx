import { CircleCheck, EyeOff, Radar, Repeat, SearchX, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { groupOfFinding, worstOf } from '@/components/findings/groups';
import { Triage } from '@/components/findings/triage';
import { buttonClass } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { SentenceText } from '@/components/ui/sentence-text';
import { ViewLink } from '@/components/ui/view-link';
import type { ClusterItem } from '@/lib/model/api/clusters';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { type Headline, headlineOf } from '@/lib/model/diagnosis/headline';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { counted } from '@/lib/model/text/sentence';
import type { Connection } from '@/lib/model/source/connection';

export function Unconnected({
  title,
  connection,
}: {
  title: string;
  connection: Connection | undefined;
}): ReactNode {
  return (
    <EmptyState icon={Unplug} title={title}>
      <p>{connection?.message}</p>
      <p className="font-medium text-ink">{connection?.advice}</p>
      {connection && connection.state !== 'misconfigured' && (
        <p className="text-muted">Ownerscope keeps trying, and this page opens by itself.</p>
      )}
    </EmptyState>
  );
}

function whyNothingIsSeen({ restricted, coverage: { gaps, namespaces } }: ClusterItem): string {
  if (restricted)
    return 'You see here only what your own account may list in the cluster. Ask its administrator to bind a role to your user or one of your groups. This page follows within a minute.';
  if (gaps.length === 0) return 'Every kind was read, and none has an object.';
  const where = namespaces ? ` in ${namespaces.join(', ')}` : '';
  return `No object was found${where}, but not every kind could be read. The light in the top bar lists those that are forbidden or failing.`;
}

export function NothingInSight({ status }: { status: ClusterItem }): ReactNode {
  return (
    <EmptyState icon={EyeOff} title={`Nothing in ${status.name} is in sight`}>
      {whyNothingIsSeen(status)}
    </EmptyState>
  );
}

export function Syncing({ status: { name, coverage, objectCount } }: { status: ClusterItem }): ReactNode {
  const read = coverage.kinds - coverage.syncing;
  if (coverage.kinds === 0) {
    return (
      <EmptyState icon={Radar} title={`Connecting to ${name}`}>
        Asking the API server which kinds it serves.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Radar} title={`Reading ${name}`}>
      <p>
        {read} of {counted(coverage.kinds, 'kind')} and {counted(objectCount, 'object')} so far. Search works
        already.
      </p>
      <div aria-hidden className="h-1.5 rounded-full bg-soft">
        <div
          className="h-full rounded-full bg-accent transition-[width]"
          style={{ width: `${(100 * read) / coverage.kinds}%` }}
        />
      </div>
    </EmptyState>
  );
}

/** The objects of a kind that can no longer be listed leave the graph, though not the cluster. */
function whyOutOfSight({ coverage, restricted }: ClusterItem, object: Ref): string {
  const gap = coverage.gaps.find(
    ({ groupKind, namespace = object.namespace }) =>
      groupKind === groupKindOf(object) && namespace === object.namespace,
  );
  if (gap?.state === 'forbidden')
    return 'Ownerscope’s account may no longer list its kind, so it may well still exist. Grant that right again to see it.';
  if (gap) return `It may well still exist. ${gap.message ?? 'Its kind cannot be listed.'}`;
  return restricted
    ? 'It has been deleted, or your account may no longer see it.'
    : 'Its kind is no longer served, and it was not seen to be deleted.';
}

interface DepartedProps {
  /** Absent if it was never seen on this page, as when an old link is opened. */
  object: Ref | undefined;
  wasDeleted: boolean;
  status: ClusterItem;
  findings: Headline[];
  current: Finding | undefined;
}

export function Departed({ object, wasDeleted, status, findings, current }: DepartedProps): ReactNode {
  const next = worstOf(
    findings.filter(
      (finding) => finding.id !== current?.id && ![undefined, object?.uid].includes(finding.uid),
    ),
  );
  const actions = (
    <>
      {next && (
        <ViewLink
          to={{ uid: next.uid, finding: next.id, tab: groupOfFinding(next) }}
          className={buttonClass({ variant: 'primary' })}
        >
          Open the next finding
        </ViewLink>
      )}
      {object && wasDeleted && status.hasHistory && (
        <ViewLink to={{ gone: object.uid }} className={buttonClass()}>
          See what went
        </ViewLink>
      )}
      <ViewLink to={{ uid: undefined, page: 'overview' }} className={buttonClass()}>
        Go to the overview
      </ViewLink>
    </>
  );
  if (object && !wasDeleted) {
    return (
      <EmptyState icon={EyeOff} title={`The ${object.kind} is no longer in sight`} actions={actions}>
        {whyOutOfSight(status, object)}
      </EmptyState>
    );
  }
  const loop = current?.type === 'collected-again' && current.causes[0];
  if (loop) {
    return (
      <EmptyState icon={Repeat} title={`The last ${loop.object.kind} has been collected`} actions={actions}>
        <p>
          <SentenceText sentence={loop} plain />
        </p>
        <p className="font-medium text-ink">
          <SentenceText sentence={loop.advice} />
        </p>
        <Triage finding={headlineOf(current)} />
      </EmptyState>
    );
  }
  const unlessHidden = status.restricted && ' Or your account may no longer see it.';
  return object ? (
    <EmptyState icon={CircleCheck} title={`The ${object.kind} has left the cluster`} actions={actions}>
      Its deletion is complete.
    </EmptyState>
  ) : (
    <EmptyState icon={SearchX} title="That object is not in sight" actions={actions}>
      It has probably been deleted since the link was made.{unlessHidden} To keep what you see for longer than
      an object lasts, use Share.
    </EmptyState>
  );
}
