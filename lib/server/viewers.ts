import { type Rights, scopeOf } from '@/lib/access/rights';
import { type Censor, mentionsIn, withhold } from '@/lib/access/withhold';
import type { GraphView } from '@/lib/graph/view';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { type Caller, UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';

export function fullViewer(caller: Caller): Viewer {
  return { ...UNRESTRICTED, ...caller };
}

/** For a cluster that cannot be asked, or that is not served here. */
export function blindViewer(caller: Caller): Viewer {
  const sees = (): boolean => false;
  const censor: Censor = { sees, isNamespaced: () => true, find: () => undefined };
  return {
    ...fullViewer(caller),
    restricted: true,
    sees,
    seesKind: sees,
    revision: () => 'none',
    withhold: (answer) => Promise.resolve(withhold(answer, censor)),
  };
}

export function restrictedViewer(caller: Caller, rights: Rights, graph: GraphView): Viewer {
  const censor: Censor = {
    sees: rights.sees,
    isNamespaced: (object) => graph.kind(groupKindOf(object))?.namespaced ?? true,
    find: (uid) => graph.object(uid),
  };
  const review = (objects: Iterable<Ref>): Promise<void> => rights.learn(Array.from(objects, scopeOf));
  return {
    ...caller,
    restricted: true,
    sees: rights.sees,
    seesKind: rights.seesKind,
    revision: () => rights.revision(),
    review,
    async withhold(answer) {
      await review(mentionsIn(answer, censor));
      return withhold(answer, censor);
    },
  };
}
