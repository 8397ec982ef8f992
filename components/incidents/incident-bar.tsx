'use client';

import { Camera } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { formatMoment } from '@/components/ui/time';
import type { Aftermath, Incident } from '@/lib/model/history/incident';
import { ExportMenu } from './export-menu';

function liveHref({ cluster, uid }: NonNullable<Aftermath['live']>, { scene: { map } }: Incident): string {
  const place = map && { page: 'map', ns: map.drawn.namespace, manager: map.drawn.manager?.id };
  const state = Object.entries({ cluster, uid: map?.isWhole ? undefined : uid, ...place });
  return `/?${new URLSearchParams(state.flatMap(([key, value]) => (value ? [[key, value]] : []))).toString()}`;
}

export function IncidentBar({ incident, live }: { incident: Incident; live: Aftermath['live'] }): ReactNode {
  const { capturedAt, capturedBy, cluster, source, url, past } = incident;
  const origin = {
    live: `on ${cluster.name}`,
    dump: `from the dump ${cluster.name}`,
    sample: 'from the sample',
  }[source];
  const lead = past ? 'A past moment, captured' : 'Captured';
  const caption = `${lead} ${formatMoment(capturedAt)} by ${capturedBy} ${origin}`;
  return (
    <div className="flex min-w-0 flex-1 items-center gap-2 max-lg:flex-wrap xl:gap-3">
      <Badge tone="warn">
        <Camera />
        {incident.rehearsed ? 'Frozen rehearsal' : past ? 'Frozen past' : 'Frozen'}
      </Badge>
      <p title={caption} className="min-w-56 flex-1 wrap-anywhere text-body lg:truncate">
        {caption}
      </p>
      <a href="/incidents" className={`${buttonClass()} max-xl:hidden`}>
        Incidents
      </a>
      <ExportMenu incident={incident} />
      <CopyButton text={url}>Copy link</CopyButton>
      {live && (
        <a href={liveHref(live, incident)} className={buttonClass({ variant: 'primary' })}>
          Open live view
        </a>
      )}
    </div>
  );
}
