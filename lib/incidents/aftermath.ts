import { unservedKinds } from '@/lib/graph/coverage';
import type { GraphView } from '@/lib/graph/view';
import type { Aftermath, ObjectState, IncidentHeader, Scene } from '@/lib/model/history/incident';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { objectsIn } from '@/lib/model/diagnosis/neighbourhood';
import { groupKindOf, type Ref, refOf } from '@/lib/model/objects/ref';
import { counted } from '@/lib/model/text/sentence';
import type { Observed } from './observed';
import { focusOf } from './scene';

type Comparison = Omit<Aftermath, 'actions' | 'moreActions'>;
type Conclusion = Pick<Aftermath, 'state' | 'message'>;

/** Its kind or its namespace is gone, and with that any right to ask about it. */
function hasLostItsPlace(graph: GraphView, object: Ref): boolean {
  if (graph.object(object.uid)) return false;
  if (!graph.kind(groupKindOf(object)))
    return graph.knowsGroupOf(object.apiVersion) && !unservedKinds(graph).includes(groupKindOf(object));
  const { namespace } = object;
  return (
    namespace !== undefined &&
    graph.isLive(NAMESPACE) &&
    graph.isLive(groupKindOf(object), namespace) &&
    !graph.named(NAMESPACE, undefined, namespace)
  );
}

function stateOf({ diagnosis, viewer }: Observed, object: Ref, wasSeenHere: boolean): ObjectState {
  const { graph } = diagnosis;
  const groupKind = groupKindOf(object);
  const isSeen = viewer.sees(object);
  if ((isSeen || wasSeenHere) && hasLostItsPlace(graph, object)) return { object, state: 'gone' };
  if (!isSeen || !graph.isLive(groupKind, object.namespace)) return { object, state: 'unknown' };
  // By name, which is what the rights were checked for: a file may pair any name with any UID.
  const record = graph.named(groupKind, object.namespace, object.name);
  if (!record) return { object, state: 'gone' };
  if (record.uid !== object.uid) return { object, state: 'recreated', successor: refOf(record) };
  return { object, state: diagnosis.deletionState(record.uid) ?? 'present' };
}

function conclusionOn(
  observed: Observed,
  scene: Scene,
  [focus, ...others]: [ObjectState, ...ObjectState[]],
): Conclusion {
  const then = focusOf(scene);
  const name = `${focus.object.kind} ${focus.object.name}`;
  const hadTrouble = then !== undefined && (then.deletion !== null || then.findings.length > 0);
  const path = new Set(then?.deletion?.path.map(({ uid }) => uid));
  const leftStuck = others.filter(({ object, state }) => state === 'stuck' && path.has(object.uid)).length;

  switch (focus.state) {
    case 'unknown':
      return {
        state: 'unknown',
        message: `${name} cannot be seen now, for lack of rights or of a working watch.`,
      };
    case 'stuck':
      if (then?.deletion) return { state: 'stuck', message: `${name} is still being held.` };
      return { state: 'unresolved', message: `${name} has been deleted since, and is stuck.` };
    case 'deleting':
      return { state: 'deleting', message: `${name} is being deleted, and does not count as stuck.` };
    case 'recreated':
      return { state: 'recreated', message: `${name} is gone, and another object now has its name.` };
    case 'gone':
      if (leftStuck === 0) return { state: hadTrouble ? 'resolved' : 'gone', message: `${name} is gone.` };
      return {
        state: 'unresolved',
        message: `${name} is gone, but left ${counted(leftStuck, 'object')} stuck.`,
      };
    case 'present': {
      const count = observed.diagnosis.findingsOf(focus.object.uid).length;
      if (count > 0) return { state: 'unresolved', message: `${name} has ${counted(count, 'finding')} now.` };
      return {
        state: hadTrouble ? 'resolved' : 'unchanged',
        message: `${name} is there and has no findings.`,
      };
    }
  }
}

function unknown(message: string, live?: Comparison['live']): Comparison {
  return { state: 'unknown', message, live, objects: [] };
}

/**
 * Compares a scene with the cluster as the viewer may see it now. `wasSeenHere`: they captured it on this server,
 * so they are told that its objects are gone even if their rights went with the namespace.
 */
export async function compareWithNow(
  { source, object }: IncidentHeader,
  scene: Scene,
  observed: Observed | undefined,
  wasSeenHere: boolean,
): Promise<Comparison> {
  const cluster = observed && { cluster: observed.identity.name };
  if (source !== 'live') {
    const live = cluster && { ...cluster, uid: object.uid };
    return unknown('It was captured from a dump, so there is no cluster to compare it with.', live);
  }
  if (!observed || !cluster)
    return unknown('This server does not watch the cluster that it was captured on, or cannot reach it.');
  if (!observed.isCurrent) return unknown('The cluster cannot be reached, or is still being read.', cluster);

  const others = objectsIn(scene.neighbourhood).filter(({ uid }) => uid !== object.uid);
  // What could not be checked is not seen, and so is unknown.
  await observed.viewer.review([object, ...others]).catch(() => undefined);
  const focus = stateOf(observed, object, wasSeenHere);
  const objects: [ObjectState, ...ObjectState[]] = [
    focus,
    ...others.map((other) => stateOf(observed, other, wasSeenHere)),
  ];
  const remaining = objects.find(({ state }, index) =>
    index === 0 ? state !== 'gone' && state !== 'unknown' : state === 'stuck',
  );
  const uid = (remaining?.successor ?? remaining?.object)?.uid;
  return { ...conclusionOn(observed, scene, objects), live: { ...cluster, uid }, objects };
}
