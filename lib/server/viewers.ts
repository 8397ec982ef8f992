import { redact } from '@/lib/access/redact';
import { type Rights, scopeOf } from '@/lib/access/rights';
import type { GraphView } from '@/lib/graph/view';
import type { Ref } from '@/lib/model/objects/ref';
import { type Caller, UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';

function knowing(viewer: Viewer, known: Ref | undefined): Viewer {
  return known ? { ...viewer, sees: (object) => object.uid === known.uid || viewer.sees(object) } : viewer;
}

export function fullViewer(caller: Caller): Viewer {
  return { ...UNRESTRICTED, ...caller };
}

/** For a cluster that cannot be asked, or that is not served here. */
export function blindViewer(caller: Caller): Viewer {
  const viewer: Viewer = {
    ...fullViewer(caller),
    restricted: true,
    sees: () => false,
    seesKind: () => false,
    revision: () => 'none',
    redact: (schema, answer, known) => redact(schema, answer, knowing(viewer, known)),
  };
  return viewer;
}

export function restrictedViewer(caller: Caller, rights: Rights, graph: GraphView): Viewer {
  const viewer: Viewer = {
    ...caller,
    restricted: true,
    sees: rights.sees,
    seesKind: rights.seesKind,
    revision: () => rights.revision(),
    review: (objects) => rights.learn(Array.from(objects, scopeOf)),
    redact: (schema, answer, known) => redact(schema, answer, knowing(viewer, known), graph),
  };
  return viewer;
}
