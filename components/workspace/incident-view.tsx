'use client';

import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { FrozenWorkspace } from './frozen-workspace';
import { Page } from '@/components/shell/page';
import { Pending } from '@/components/ui/pending';
import { aftermathEndpoint, incidentEndpoint } from '@/lib/model/api/incidents';
import { AftermathPanel } from '@/components/incidents/aftermath-panel';
import { IncidentBar } from '@/components/incidents/incident-bar';
import { IncidentNotes } from '@/components/incidents/incident-notes';

const COMPARE_EVERY_MS = 3000;

/** The scene and its aftermath load apart, so that the scene opens however slow or absent its cluster is. */
export function IncidentView({ id }: { id: string }): ReactNode {
  const frozen = useEndpoint(incidentEndpoint, { params: { id } });
  const incident = frozen.data;
  const aftermath = useEndpoint(
    aftermathEndpoint,
    { params: { id } },
    { enabled: incident !== undefined, refetchInterval: COMPARE_EVERY_MS },
  );

  if (!incident) {
    return (
      <Page title="Incident">
        <Pending query={frozen} what="the incident" />
      </Page>
    );
  }
  return (
    <FrozenWorkspace
      scene={incident.scene}
      cluster={incident.cluster.name}
      header={<IncidentBar incident={incident} live={aftermath.data?.live} />}
      aside={
        <div className="space-y-4 p-4">
          <IncidentNotes incident={incident} />
          <AftermathPanel scene={incident.scene} query={aftermath} />
          {incident.scene.findings.length > 0 && (
            <h3 className="-mb-2.5 text-xs font-semibold tracking-wide text-muted uppercase">
              Findings at the time
            </h3>
          )}
        </div>
      }
    />
  );
}
