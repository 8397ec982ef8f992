import type { Link } from '@/lib/model/relations/links';
import { POD_USES } from '@/lib/model/relations/pod-uses';
import { items, type Json, text } from '@/lib/kube/connect/json';
import { valuesAt } from './parts';
import { Pool } from './pool';

/** Admission gives every Pod this volume, for its token: `ServiceAccountVolumeName` in the ServiceAccount plugin. */
const TOKEN_VOLUME = 'kube-api-access-';

// The Pods and the revisions of one workload nearly always name the same objects.
const lists = new Pool<Link[]>(1024);

/** Each object once, under the first relation that names it. */
export function usesIn(podSpec: Json): Link[] {
  const volumes = items(podSpec.volumes).filter(({ name }) => !text(name)?.startsWith(TOKEN_VOLUME));
  const spec = { ...podSpec, volumes };
  const links = new Map<string, Link>();
  for (const { relation, to: groupKind, paths } of POD_USES) {
    for (const name of paths.flatMap((path) => valuesAt(spec, path)).map(text)) {
      if (name && !links.has(`${groupKind} ${name}`))
        links.set(`${groupKind} ${name}`, { relation, groupKind, name });
    }
  }
  const all = [...links.values()];
  return lists.share(JSON.stringify(all), () => all);
}
