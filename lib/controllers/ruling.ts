import * as kinds from '@/lib/model/objects/kinds';
import { kindNameOf } from '@/lib/model/objects/ref';
import { code, listed, plural, say } from '@/lib/model/text/sentence';
import type { Evidence, Judgement } from '@/lib/model/controllers/verdict';
import { knownAs } from './catalogue/catalogue';
import { isInstalled } from './controller';
import { reportOn } from './elections';
import { laterHolderOf } from './later-holder';
import { isTelling } from './managers';
import { obstacleOf, ownElections } from './obstacles';
import { FIT, RBAC_KINDS } from './rights';
import { isSuccessor, rivalsOf } from './rivals';
import type { Candidate, Search, Suspect } from './search';
import type { Attribution } from './ties';

/** A controller is absent only if all of these are seen across the whole cluster. */
export const SEARCHED_KINDS = [
  ...RBAC_KINDS,
  kinds.SERVICE_ACCOUNT,
  kinds.LEASE,
  kinds.DEPLOYMENT,
  kinds.STATEFUL_SET,
  kinds.DAEMON_SET,
  kinds.REPLICA_SET,
  kinds.JOB,
  kinds.CRON_JOB,
  kinds.POD,
];
const SHOWN_SUSPECTS = 3;
/** Field managers record whole seconds. */
const TIME_SLACK_MS = 1000;

export type Ruling = Pick<Judgement, 'verdict' | 'basis' | 'evidence' | 'controller' | 'remedy'> & {
  suspect?: Suspect;
};

function ruling(
  verdict: Ruling['verdict'],
  basis: Ruling['basis'],
  on: readonly Suspect[],
  ...more: Evidence[]
): Ruling {
  const [suspect] = on;
  const evidence = [
    ...(suspect ? [suspect.reason] : []),
    ...on.slice(0, SHOWN_SUSPECTS).flatMap((one) => one.evidence),
    ...more,
  ];
  return {
    verdict,
    basis,
    evidence: [...new Map(evidence.map((item) => [item.summary, item])).values()],
    controller:
      suspect && suspect.state !== 'unseen' ? { object: suspect.object, state: suspect.state } : undefined,
    suspect,
  };
}

function hasActedSince({ act, context }: Search, moment = -Infinity): boolean {
  return act !== undefined && !context.before && act.at >= moment + TIME_SLACK_MS;
}

function ruleOnRunning(search: Search, suspect: Suspect): Ruling {
  const { act } = search;
  const obstacle = obstacleOf(search, suspect);
  if (obstacle && !hasActedSince(search, obstacle.since))
    return { ...ruling('down', obstacle.basis, [suspect], ...obstacle.evidence), remedy: obstacle.remedy };
  const held = ownElections(search, suspect).filter(({ lapsedAt }) => lapsedAt === undefined);
  return ruling(
    'alive',
    'running',
    [suspect],
    ...held.slice(0, 1).map(reportOn),
    ...(act ? [act.evidence] : []),
  );
}

/** Why the search cannot show that nobody is there. */
function doubtOf(search: Search, gone: readonly Suspect[]): Ruling | undefined {
  const { context, group, candidates } = search;
  const unread = [...new Set([...SEARCHED_KINDS, group.groupKind])].filter(
    (kind) => !context.graph.isLive(kind),
  );
  if (unread.length > 0) {
    const gaps = listed(
      unread.map((kind) => plural(kindNameOf(kind))),
      5,
    );
    return ruling(
      'unknown',
      'incomplete',
      [],
      say`The search is incomplete: ${gaps} are not seen across the whole cluster.`,
    );
  }
  const unseen = candidates.find(({ state }) => state === 'unseen');
  if (unseen) return ruling('unknown', 'incomplete', [], ...unseen.evidence);
  const traces = gone.slice(0, SHOWN_SUSPECTS).flatMap(({ evidence }) => evidence);
  const external = candidates.find(({ state }) => state === 'external');
  if (external) {
    const controller = { object: external.object, state: 'external' } as const;
    return { ...ruling('unknown', 'may-run-elsewhere', [], ...external.evidence, ...traces), controller };
  }
  const { promptSince } = search;
  const isStillRemoved =
    promptSince !== undefined && gone.every(({ stoppedAt = -Infinity }) => promptSince > stoppedAt);
  const elsewhere = knownAs(context, group.finalizer, group.groupKind)?.entry.elsewhere
    ? say`Its controller can run outside this cluster, unseen.`
    : isStillRemoved &&
      say`Something removes it within seconds of each deletion, and Kubernetes does not record what.`;
  return elsewhere ? ruling('unknown', 'may-run-elsewhere', [], elsewhere, ...traces) : undefined;
}

function couldBeIt(others: readonly Candidate[]): Evidence {
  return say`Nothing names its controller for certain, and ${listed(others.map(({ object }) => object))} could be it.`;
}

function ruleOnAbsence(search: Search, gone: readonly Suspect[], isNamed: boolean): Ruling {
  const rivals =
    gone.length > 0
      ? rivalsOf(search, gone, isNamed)
      : search.candidates.filter(({ right }) => right).filter(isInstalled);
  const heirs = gone.length > 0 ? rivals.filter((one) => isSuccessor(search, one, gone)) : [];
  if (heirs.length > 0) {
    const reason = ({ object }: Candidate): Evidence =>
      say`${object} has taken the place of ${listed(
        gone.map((one) => one.object),
        1,
      )}.`;
    return ruleOnSide(
      search,
      heirs.map((one) => ({ ...one, reason: reason(one) })),
      isNamed,
    );
  }
  const doubt = doubtOf(search, gone);
  if (doubt) return doubt;
  const [parent] = rivals;
  if (parent && rivals.every((one) => search.bystanders.includes(one)))
    return ruling(
      'down',
      'not-running',
      gone,
      say`${parent.object} is still installed, and may start it again.`,
    );
  if (rivals.length > 0) return ruling('unknown', 'no-trace', gone, couldBeIt(rivals));

  const traced = gone.filter(({ trace }) => trace === 'firm');
  const isWorkload = ({ object }: Suspect): number =>
    Number(object.apiVersion === 'apps/v1') + Number(object.apiVersion === 'apps/v1' && object.uid !== '');
  const mayReturn = gone.some(({ trace, elections }) => trace === 'fresh' && elections.length === 0);
  const later = laterHolderOf(search, traced);
  if (later) return ruling('unknown', 'may-run-elsewhere', gone, later);
  if (traced.length > 0 && !mayReturn)
    return ruling(
      'dead',
      'uninstalled',
      traced.toSorted((a, b) => isWorkload(b) - isWorkload(a)),
    );
  const names = [...new Set([...search.catalogued.names, ...search.adders])]
    .filter(isTelling)
    .map((name) => code(name));
  const searched = names.length > 0 ? say`${listed(names)} or its domain` : say`its domain`;
  const outcome = gone.length > 0 ? 'nothing that proves it gone' : 'no controller and no trace of one';
  return ruling(
    'unknown',
    'no-trace',
    gone,
    say`Searched RBAC, Leases and workloads for ${searched}, and found ${outcome}.`,
  );
}

function ruleOnSide(search: Search, side: readonly Suspect[], isNamed: boolean): Ruling {
  const { act, candidates } = search;
  const running = side.filter(({ state }) => state === 'running').map((one) => ruleOnRunning(search, one));
  const alive = running.find(({ verdict }) => verdict === 'alive');
  if (alive) return alive;

  // Whichever other candidate is running may have made a write under a generic name.
  const mayBeAnother =
    !isTelling(act?.manager ?? '') &&
    side.some(({ state }) => state !== 'external') &&
    candidates.some(({ state }) => state === 'running');
  if (
    act &&
    running.length === 0 &&
    !mayBeAnother &&
    hasActedSince(search) &&
    side.every(({ stoppedAt }) => hasActedSince(search, stoppedAt))
  )
    return ruling(
      'alive',
      'acted',
      side.filter(({ state }) => state === 'external'),
      act.evidence,
    );

  const gone = side.filter(({ state }) => state === 'gone');
  const installed = side.filter(isInstalled);
  if (installed.length === 0) return ruleOnAbsence(search, gone, isNamed);
  // A namesake without the rights is not surely the one that had them.
  const isStranger = ({ fit, isRemembered, account }: Suspect): boolean =>
    fit === FIT.none && !isRemembered && gone.some((one) => one.right && one.account !== account);
  if (installed.every(isStranger)) return ruling('unknown', 'no-trace', gone, couldBeIt(installed));
  return (
    running[0] ??
    ruling(
      'down',
      'not-running',
      installed,
      ...installed.slice(0, 1).flatMap((one) =>
        ownElections(search, one)
          .slice(0, 1)
          .filter(({ lapsedAt }) => lapsedAt)
          .map(reportOn),
      ),
    )
  );
}

export function ruleOn(search: Search, attribution: Attribution | undefined): Ruling {
  const { sides = [], tie = 'rights' } = attribution ?? {};
  const isNamed = tie !== 'rights';
  const rulings = sides.map((side) => ruleOnSide(search, side, isNamed));
  const [first = ruleOnSide(search, [], isNamed)] = rulings;
  if (rulings.every(({ verdict }) => verdict === first.verdict)) return first;
  const suspects = sides.flatMap((side) => side.slice(0, 1));
  const evidence = rulings.slice(0, SHOWN_SUSPECTS).flatMap((one) => one.evidence);
  return ruling('unknown', 'no-trace', [], ...evidence, couldBeIt(suspects));
}
