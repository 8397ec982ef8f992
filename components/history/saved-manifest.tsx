import type { ReactNode } from 'react';
import { hasStatus, useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { Pending } from '@/components/ui/pending';
import { Section } from '@/components/ui/section';
import { formatMoment } from '@/components/ui/time';
import { Yaml } from '@/components/ui/yaml';
import { manifestEndpoint } from '@/lib/model/api/manifests';
import { holdsValues } from '@/lib/model/objects/kinds';
import type { Ref } from '@/lib/model/objects/ref';

export function SavedManifest({ object }: { object: Ref }): ReactNode {
  const params = { name: useWorkspace().cluster, uid: object.uid };
  // The YAML tab may have left its answer from when the object was there.
  const query = useEndpoint(manifestEndpoint, { params }, { gcTime: 0 });
  const { manifest, savedAt } = query.data ?? {};
  return (
    <Section title="Saved manifest">
      {manifest && savedAt ? (
        <>
          <p className="text-body">
            Saved on {formatMoment(savedAt)}.{holdsValues(object) && ' Its values were never fetched.'}
          </p>
          <Yaml manifest={manifest} />
        </>
      ) : hasStatus(query.error, 404) ? (
        <p className="text-muted">
          None that you may get. Ownerscope saves one only before a write of its own lets an object go.
        </p>
      ) : (
        <Pending query={query} what="the manifest" />
      )}
    </Section>
  );
}
