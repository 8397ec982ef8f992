import { FOREGROUND } from '@/lib/model/finalizers';
import type { Hang } from '@/lib/model/forecast';
import { compareRefs, refOf } from '@/lib/model/ref';
import { code, say, type Sentence } from '@/lib/model/sentence';
import type { Verdict } from '@/lib/model/verdict';
import { blockersOf, stagesOf } from './built-ins';
import type { Simulation } from './simulation';
import type { Subject } from './subject';

/** Worded only if it is the first of its key, since a forecast may have thousands alike. */
interface Draft extends Pick<Hang, 'finalizer' | 'verdict'> {
  key: string;
  subject: Subject;
  words: () => Sentence;
}

const CONTROLLER_STATES: Record<Verdict, string> = {
  alive: 'whose controller is alive',
  down: 'whose controller is not running',
  dead: 'whose controller is gone',
  unknown: 'whose controller is unknown',
};

function draftsOf({ world }: Simulation, subject: Subject): Draft[] {
  const { record, obstacle } = subject;
  const obstructed = obstacle ? [{ key: obstacle.by.uid, subject, words: () => obstacle.why }] : [];
  const held = (subject.fate === 'stuck' ? subject.finalizers : []).flatMap((finalizer): Draft[] => {
    if (!stagesOf(record, finalizer)) {
      const { verdict } = world.judge(record, finalizer);
      const words = (): Sentence =>
        say`${record} hangs on ${code(finalizer, record)}, ${CONTROLLER_STATES[verdict]}.`;
      return [{ key: `${finalizer} ${verdict}`, subject, finalizer, verdict, words }];
    }
    const blocker = blockersOf(subject, finalizer).find((other) => other.fate === 'stays' && !other.obstacle);
    if (!blocker) return [];
    const why = finalizer === FOREGROUND ? 'the collector will not delete' : 'still uses it';
    return [
      {
        key: finalizer,
        subject,
        finalizer,
        words: () => say`${record} waits for ${blocker.record}, which ${why}.`,
      },
    ];
  });
  return [...obstructed, ...held];
}

/** One member of each loop that is met by following every object's first foreground wait. */
function deadlocks(subjects: readonly Subject[]): Draft[] {
  const reachedFrom = new Map<Subject, Subject>();
  return subjects.flatMap((start) => {
    let subject: Subject | undefined = start;
    while (subject && !reachedFrom.has(subject)) {
      reachedFrom.set(subject, start);
      subject = subject.finalizers.includes(FOREGROUND) ? blockersOf(subject, FOREGROUND)[0] : undefined;
    }
    if (!subject || reachedFrom.get(subject) !== start) return [];
    const { record } = subject;
    const words = (): Sentence => say`${record} waits for itself through blocking references: a deadlock.`;
    return [{ key: 'deadlock', subject, finalizer: FOREGROUND, words }];
  });
}

/** The ends of the chains of waits that an ordering has left, one of each kind. */
export function hangsOf(simulation: Simulation, isShown: (subject: Subject) => boolean): Hang[] {
  const left = [...simulation.subjects.values()]
    .filter((subject) => subject.involved && subject.fate !== 'gone' && isShown(subject))
    .sort((a, b) => compareRefs(a.record, b.record));
  const drafts = [...left.flatMap((subject) => draftsOf(simulation, subject)), ...deadlocks(left)];
  return [...Map.groupBy(drafts, ({ key }) => key).values()].flatMap((alike) =>
    alike.slice(0, 1).map(({ subject, finalizer, verdict, words }) => ({
      ...words(),
      object: refOf(subject.record),
      finalizer,
      verdict,
      clears: verdict === 'alive' && !subject.obstacle,
      alike: alike.length,
    })),
  );
}
