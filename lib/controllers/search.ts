import type { Context } from '@/lib/graph/context';
import type { HolderGroup } from '@/lib/graph/holder-groups';
import { type Acquaintance, acquaintanceKey } from '@/lib/model/controllers/acquaintance';
import { isKubernetesGroup } from '@/lib/model/objects/kinds';
import { bears, matchGlob, tellingWordsOf } from '@/lib/model/controllers/names';
import { apiGroupOf, type Ref } from '@/lib/model/objects/ref';
import type { Sentence } from '@/lib/model/text/sentence';
import { type Activity, activityOf } from './activity';
import { knownAs } from './catalogue/catalogue';
import { type Controller, isInstalled, keyOf } from './controller';
import { domainOf, isNamedAfter, parentOf, projectOf, wordsAbout } from './domains';
import { electionOf, leasesIn } from './elections';
import { installedAs } from './installed';
import { isTelling } from './managers';
import { goingBy, havingWords, NAMED, namedness } from './naming';
import { behindLease, behindSubject, recalled } from './remains';
import { apiGroupsOf, FIT, isAccount, type Right, rightOf, rightsOver, seesRights, worksOn } from './rights';
import { type Signature, signatureOf } from './signature';
import { sanitisedDriver } from './target';
import { fromRemovedTraces, tracesKnownOf } from './traces';

export interface Candidate extends Controller {
  right?: Right;
  /** Of its right to update the holders. Absent where that cannot be known. */
  fit?: number;
  isRemembered: boolean;
}

export interface Suspect extends Candidate {
  /** Why it is taken for the controller. */
  reason: Sentence;
}

/** All that is known of who might remove one finalizer from one group of holders. */
export interface Search extends Signature, Activity {
  context: Context;
  group: HolderGroup;
  /** The names and Lease names that the catalogue gives its controller. */
  catalogued: { names: string[]; leases: string[] };
  acquaintance?: Acquaintance;
  /** Its traces are remembered, and nothing has come since that outdates them. */
  knowsTraces: boolean;
  candidates: Candidate[];
  /** Those that the catalogue says never remove it. One may still start the one that does. */
  bystanders: Candidate[];
}

function acquaintanceOf({ graph }: Context, group: HolderGroup): Acquaintance | undefined {
  return [group, { ...group, namespace: undefined }]
    .map((key) => graph.acquaintance(acquaintanceKey(key)))
    .find(Boolean);
}

/** `4c28796a.example.com` and `leader.example.com` stand for the domain; `billing.example.com` is one part of it. */
export function domainOfLease(name: string): string {
  const [, label = '', under = name] = /^([^.]+)\.(.+\..+)$/.exec(name) ?? [];
  return /^[0-9a-f]{6,}$/.test(label) || tellingWordsOf(label).length === 0 ? under : name;
}

/** Whether the subject works on an API group that the finalizer is named after, or bears its project's name. */
export function isAkin(context: Context, finalizer: string, subject: string): boolean {
  const [namespace = '', name = ''] = subject.split('/');
  const project = projectOf(finalizer);
  const parent = parentOf(domainOf(finalizer));
  const isSoNamed = (group: string): boolean =>
    isNamedAfter(finalizer, group) ||
    (parent !== undefined && parentOf(group) === parent && bears(subject, project));
  return (
    apiGroupsOf(context, subject).some(isSoNamed) ||
    bears(name, project) ||
    tellingWordsOf(namespace).join('-') === project
  );
}

/** Scores of programs may update Pods, or anything at all, so such a right alone makes nobody a candidate. */
function isWorthFollowing(
  context: Context,
  group: HolderGroup,
  { subject, fit, isNarrow }: Right,
  hasName: boolean,
): boolean {
  const isSpecific = fit > FIT.anything;
  if (isSpecific && (!isKubernetesGroup(apiGroupOf(group.groupKind)) || !isAccount(subject))) return true;
  return (isSpecific && isNarrow && !hasName) || isAkin(context, group.finalizer, subject);
}

function mayBeItsLease(context: Context, uid: string, finalizer: string, adders: readonly string[]): boolean {
  const { lease, managers = [] } = electionOf(context, uid) ?? {};
  const domains = [domainOf(finalizer), parentOf(domainOf(finalizer))];
  const isUnderDomain = [lease?.name, parentOf(lease?.name ?? '')].some(
    (domain) => domain !== undefined && domains.includes(domain),
  );
  return isUnderDomain || managers.some((name) => adders.includes(name));
}

/** A namesake whose roles are for this kind in other namespaces, or for other custom kinds. */
export function hasOtherWork(
  { context, group }: Pick<Search, 'context' | 'group'>,
  { account = '', right }: Candidate,
): boolean {
  if (right) return false;
  const custom = apiGroupsOf(context, account).filter((name) => !isKubernetesGroup(name));
  const own = apiGroupOf(group.groupKind);
  const isRelated = (name: string): boolean => name === own || isNamedAfter(group.finalizer, name);
  return (
    worksOn(context, account, group.groupKind) ||
    (!isKubernetesGroup(own) && custom.length > 0 && !custom.some(isRelated))
  );
}

/**
 * What may update the holders by however wide a right, and goes by the name of one that has gone. Where no name points
 * to that one, it may be the trace of another program, so a word of the finalizer or the API group is enough.
 */
function namesakesOf(
  context: Context,
  group: HolderGroup,
  leads: readonly Controller[],
  names: readonly string[],
): Controller[] {
  const gone = leads.flatMap(({ state, object }) => (state === 'gone' ? object.name : []));
  if (gone.length === 0) return [];
  const hasName = names.some(
    (name) => isTelling(name) && leads.some((one) => namedness(one, name) > NAMED.not),
  );
  const words = hasName ? [] : wordsAbout(group);
  return [
    ...[...new Set(gone)].flatMap((name) => goingBy(context, name)),
    ...havingWords(context, 'workload', words).flatMap((uid) => installedAs(context, uid) ?? []),
  ].filter(({ state, account = '' }) => state !== 'gone' && rightOf(context, account, group) !== undefined);
}

/** One candidate for each object, with all that its several traces show. */
function merged(found: readonly Controller[]): Controller[] {
  const installed = found.filter(isInstalled);
  const claimed = new Set(
    installed.flatMap(({ elections }) =>
      elections.filter(({ host }) => host === '').map(({ lease }) => lease.uid),
    ),
  );
  return [...Map.groupBy(found, keyOf).values()].flatMap((alike) => {
    const best = alike.find(isInstalled) ?? alike[0];
    if (!best || claimed.has(best.object.uid)) return [];
    if (best.state !== 'gone') return best;
    const distinct = <Item>(items: Item[], key: (item: Item) => string): Item[] => [
      ...new Map(items.map((item) => [key(item), item])).values(),
    ];
    const traces = alike.map(({ trace }) => trace);
    return {
      ...best,
      account: alike.find(({ account }) => account)?.account,
      elections: distinct(
        alike.flatMap(({ elections }) => elections),
        ({ lease }) => lease.uid,
      ),
      evidence: distinct(
        alike.flatMap(({ evidence }) => evidence),
        ({ summary }) => summary,
      ),
      trace: traces.find((trace) => trace === 'firm') ?? traces.find(Boolean),
    };
  });
}

function candidateOf(
  context: Context,
  group: HolderGroup,
  controller: Controller,
  remembered?: Controller,
): Candidate {
  const { account, state } = controller;
  const right = account === undefined ? undefined : rightOf(context, account, group);
  const isKnown = account !== undefined && state !== 'gone' && seesRights(context, group.namespace);
  const isRemembered = remembered !== undefined && keyOf(remembered) === keyOf(controller);
  return { ...controller, right, fit: right?.fit ?? (isKnown ? FIT.none : undefined), isRemembered };
}

export function searchFor(context: Context, group: HolderGroup): Search {
  const { finalizer, groupKind, driver = '' } = group;
  const { entry, suffix = '' } = knownAs(context, finalizer, groupKind) ?? {};
  const excluded = entry?.notRemovedBy ?? [];
  const signature = signatureOf(context, group);
  const [adders = [], reporters = []] = [signature.adders, signature.reporters].map((names) =>
    names.filter((name) => !excluded.includes(name)),
  );
  const activity = activityOf(context, finalizer, groupKind);
  const running = acquaintanceOf(context, group);
  const removers = [...new Set([...activity.removers, ...(running?.removers ?? [])])];
  const catalogued = {
    names: [...(entry?.workloads ?? []), ...(entry?.managers ?? [])],
    leases: (entry?.leases ?? []).map((name) =>
      name.replace('{target}', () => suffix).replace('{driver}', () => sanitisedDriver(driver)),
    ),
  };

  const names = [...removers, ...catalogued.names, ...adders, ...reporters];
  const isCatalogued = ({ name }: Ref): boolean =>
    catalogued.leases.some((pattern) => matchGlob(pattern, name) !== undefined);
  const leases = [
    ...(catalogued.leases.length > 0
      ? leasesIn(context, '')
          .filter(isCatalogued)
          .map(({ uid }) => uid)
      : []),
    ...havingWords(
      context,
      'lease',
      tellingWordsOf(domainOf(finalizer).replace(/\.(com|org|net|dev)$/, '')),
    ).filter((uid) => mayBeItsLease(context, uid, finalizer, adders)),
  ];
  const recollection = running && recalled(context, running);
  const leads = [
    ...(recollection ? [recollection] : []),
    ...names.flatMap((name) => goingBy(context, name)),
    ...leases.flatMap((uid) => behindLease(context, uid)),
    ...rightsOver(context, group)
      .filter((right) => isWorthFollowing(context, group, right, names.some(isTelling)))
      .flatMap(({ subject }) => behindSubject(context, subject)),
  ];
  const found = [...leads, ...namesakesOf(context, group, leads, names)];
  const gone = tracesKnownOf(context, group, found, running);
  const traced = gone && fromRemovedTraces(context, gone);
  const remembered = recollection ?? traced;
  const withTracedFit = (one: Candidate): Candidate =>
    traced && keyOf(one) === keyOf(traced) ? { ...one, fit: one.fit ?? gone.traces?.fit } : one;
  const { candidates = [], bystanders = [] } = Object.groupBy(
    merged(traced ? [...found, traced] : found).map((controller) =>
      withTracedFit(candidateOf(context, group, controller, remembered)),
    ),
    (one) => (excluded.every((name) => namedness(one, name) === NAMED.not) ? 'candidates' : 'bystanders'),
  );
  return {
    context,
    group,
    ...signature,
    adders,
    reporters,
    ...activity,
    removers,
    catalogued,
    acquaintance: running ?? (traced && gone),
    knowsTraces: gone !== undefined,
    candidates,
    bystanders,
  };
}
