import { judgeGroup } from '@/lib/controllers/judge';
import type { Context } from '@/lib/graph/context';
import { holderGroupFrom } from '@/lib/graph/holder-groups';
import { LEASE, POD, SERVICE, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref } from '@/lib/model/objects/ref';
import type { Steps } from '@/lib/async/steps';
import { allServed, type Served } from '@/lib/rules/requests/served';
import { hasLostItsPods } from '@/lib/rules/workloads/readiness';
import type { Simulation } from './simulation';

/** What stays, and still needs a controller that the action deletes or disables. */
export interface LeftBehind {
  holders: { controller: Ref; finalizer: string; holder: ObjectRecord }[];
  served: Served[];
}

function mayBePartOfController({ groupKind, facts }: ObjectRecord): boolean {
  return (
    [POD, SERVICE_ACCOUNT, LEASE].includes(groupKind) ||
    ['workload', 'role', 'binding'].includes(facts?.type ?? '')
  );
}

function holdersLeft({ before, context }: Simulation, key: string): LeftBehind['holders'] {
  const group = holderGroupFrom(key);
  const { verdict, controller } = judgeGroup(before, group);
  if (!controller || (verdict !== 'alive' && verdict !== 'down')) return [];
  if (['alive', verdict].includes(judgeGroup(context, group).verdict)) return [];
  return context.graph
    .indexed('holders', key)
    .map((holder) => ({ controller: controller.object, finalizer: group.finalizer, holder }));
}

function hasLostItsBackend(
  before: Context,
  context: Context,
  { object, service: { namespace, name } }: Served,
): boolean {
  const [caller, service] = [context.graph.object(object.uid), before.graph.named(SERVICE, namespace, name)];
  if (!caller || isTerminating(caller) || !service) return false;
  return !context.graph.object(service.uid) || hasLostItsPods(context, service);
}

export function* leftBehindBy(simulation: Simulation): Steps<LeftBehind> {
  const { before, context, reached } = simulation;
  const touchesControllers = reached
    .values()
    .some((record) => mayBePartOfController(record) && simulation.fateOf(record.uid) !== 'stays');
  const found: LeftBehind['holders'][] = [];
  for (const key of touchesControllers ? context.graph.indexKeys('holders').sort() : []) {
    found.push(holdersLeft(simulation, key));
    yield;
  }
  return {
    holders: found.flat().sort((a, b) => compareRefs(a.holder, b.holder)),
    served: [...allServed(before).values()]
      .flat()
      .filter((served) => hasLostItsBackend(before, context, served)),
  };
}
