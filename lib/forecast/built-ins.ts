import { factsOf } from '@/lib/model/facts';
import {
  CLAIM_PROTECTION,
  CRD_CLEANUP,
  FOREGROUND,
  isPolicyFinalizer,
  NAMESPACE_CONTENTS,
  ORPHAN,
  VOLUME_PROTECTION,
} from '@/lib/model/finalizers';
import { CLAIM, CRD, NAMESPACE, POD, VOLUME } from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import { dependentsOf, queueForCollector, queueRelease } from './collector';
import type { Simulation } from './simulation';
import { blocks, refersTo, type Subject } from './subject';

/** A round of work that one of Kubernetes' controllers does before it removes its finalizer. */
interface Stage {
  /** Sets the work going, and returns what must be waited for. */
  start(simulation: Simulation, holder: Subject): Subject[];
  /** Once false it stays false, so that each blocker need be looked at only until then. */
  isPending(blocker: Subject, holder: Subject): boolean;
}

const exists = (blocker: Subject): boolean => blocker.fate !== 'gone';

/** With no policy to strip, a second delete stores nothing, so no controller hears of it. */
function ignoresDelete({ fate, finalizers }: Subject): boolean {
  return fate === 'stuck' && !finalizers.some(isPolicyFinalizer);
}

function deleteAll(simulation: Simulation, records: ObjectRecord[], policy?: 'Background'): Subject[] {
  return records.map((record) => {
    const subject = simulation.of(record);
    simulation.involve(subject);
    simulation.later(subject, () => {
      const obstacles = simulation.world.refusingDelete(record);
      if (obstacles.length === 0 && ignoresDelete(subject)) return;
      simulation.unless(obstacles, subject, () => simulation.delete(subject, policy));
    });
    return subject;
  });
}

function waitFor(simulation: Simulation, records: readonly ObjectRecord[]): Subject[] {
  const subjects = records.map((record) => simulation.of(record));
  for (const subject of subjects) simulation.involve(subject);
  return subjects;
}

const blockingDependents: Stage = {
  start(simulation, owner) {
    const dependents = dependentsOf(simulation, owner);
    for (const dependent of dependents) queueForCollector(simulation, dependent);
    return dependents;
  },
  isPending: blocks,
};

const releasedDependents: Stage = {
  start(simulation, owner) {
    const dependents = dependentsOf(simulation, owner);
    for (const dependent of dependents) queueRelease(simulation, dependent, owner);
    return dependents;
  },
  isPending: refersTo,
};

/** The explicit policy strips `foregroundDeletion` and `orphan` from what is terminating already. */
function namespaceContents(isWanted: (record: ObjectRecord) => boolean): Stage {
  return {
    start: (simulation, { record }) =>
      deleteAll(simulation, simulation.world.contents(record.name).filter(isWanted), 'Background'),
    isPending: exists,
  };
}

const instances: Stage = {
  start: (simulation, { record }) => deleteAll(simulation, simulation.world.instances(record)),
  isPending: exists,
};

const claimUsers: Stage = {
  start: (simulation, { record }) =>
    waitFor(simulation, simulation.world.claimUsers(record.namespace).get(record.name) ?? []),
  // A Pod that has shut down lets go of its ephemeral claims, or the two would wait for each other.
  isPending: (pod, claim) => exists(pod) && !(pod.fate === 'stuck' && refersTo(claim, pod)),
};

const boundClaim: Stage = {
  start(simulation, { record }) {
    const { phase, claim: bound } = factsOf(record, 'volume') ?? {};
    const claim = bound && simulation.world.graph.named(CLAIM, bound.namespace, bound.name);
    const isBound = claim && phase === 'Bound' && (bound.uid ?? claim.uid) === claim.uid;
    return waitFor(simulation, isBound ? [claim] : []);
  },
  isPending: exists,
};

const BUILT_INS = new Map<string, { groupKind?: string; stages: Stage[] }>([
  [FOREGROUND, { stages: [blockingDependents] }],
  [ORPHAN, { stages: [releasedDependents] }],
  [
    NAMESPACE_CONTENTS,
    {
      groupKind: NAMESPACE,
      // Nothing else is touched while a Pod remains.
      stages: [
        namespaceContents(({ groupKind }) => groupKind === POD),
        namespaceContents(({ groupKind }) => groupKind !== POD),
      ],
    },
  ],
  [CRD_CLEANUP, { groupKind: CRD, stages: [instances] }],
  [CLAIM_PROTECTION, { groupKind: CLAIM, stages: [claimUsers] }],
  [VOLUME_PROTECTION, { groupKind: VOLUME, stages: [boundClaim] }],
]);

/** The work behind a finalizer, if it is one whose controller is modelled here. */
export function stagesOf({ groupKind }: ObjectRecord, finalizer: string): Stage[] | undefined {
  const builtIn = BUILT_INS.get(finalizer);
  return builtIn && (builtIn.groupKind ?? groupKind) === groupKind ? builtIn.stages : undefined;
}

/** Takes the work as far as it will go now, and says whether it is finished. */
export function advance(simulation: Simulation, holder: Subject, stages: Stage[]): boolean {
  holder.waits ??= new Map();
  for (const stage of stages) {
    const blockers = holder.waits.get(stage) ?? stage.start(simulation, holder);
    holder.waits.set(stage, blockers);
    for (let last = blockers.at(-1); last && !stage.isPending(last, holder); last = blockers.at(-1)) {
      blockers.pop();
    }
    if (blockers.length > 0) return false;
  }
  return true;
}

/** What a finalizer is left waiting for. */
export function blockersOf(holder: Subject, finalizer: string): Subject[] {
  return (stagesOf(holder.record, finalizer) ?? []).flatMap((stage) =>
    (holder.waits?.get(stage) ?? []).filter((blocker) => stage.isPending(blocker, holder)),
  );
}
