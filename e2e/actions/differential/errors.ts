import { isTerminating } from '@/lib/model/objects/record';
import { uidsOf } from '../operator';
import { trace } from '@/lib/diagnosis/waits/trace';
import type { Action } from '@/lib/model/actions/action';
import type { Forecast } from '@/lib/model/actions/forecast';
import { isOrderly, isRefusal } from '@/lib/rules/cause';
import type { KubeObject } from '../../cluster/objects';
import type { Engine } from '../../support/engine';
import type { Snapshot } from './observe';

export interface WorldRun {
  index: number;
  /** All of its world, as it was just before the action. */
  objects: KubeObject[];
  /** Those of them that were already waiting on a refusal, without being terminating. */
  hung: KubeObject[];
  action: Action;
  forecast: Forecast;
}

export function fateOf(object: KubeObject | undefined): string {
  return !object ? 'gone' : object.metadata.deletionTimestamp ? 'stuck' : 'stays';
}

/** Whatever the forecast does not name must be as it was. */
export function fateErrors(
  { objects, action, forecast }: Omit<WorldRun, 'index' | 'hung'>,
  after: Snapshot,
): string[] {
  const listOf = (uid: string) =>
    (['gone', 'stuck', 'uncertain'] as const).find((list) => forecast[list].some((ref) => ref.uid === uid));
  return objects.flatMap((before) => {
    const { uid, name, ownerReferences = [] } = before.metadata;
    const [foretold, real] = [listOf(uid) ?? fateOf(before), fateOf(after.get(uid))];
    if (foretold === 'uncertain') return [];
    if (foretold !== real) return `${before.kind} ${name}: forecast ${foretold}, but ${real}`;
    const kept = after.get(uid)?.metadata.ownerReferences ?? [];
    const lost = ownerReferences.filter((owner) => !kept.some((other) => other.uid === owner.uid));
    // The collector may prune a reference that was invalid all along at any time, whatever the action.
    const isByAction = (owner: { uid: string }) =>
      action.uids.includes(uid) ||
      fateOf(after.get(owner.uid)) !== fateOf(objects.find(({ metadata }) => metadata.uid === owner.uid));
    const lostAnOwner =
      real === 'stays' && lost.some((owner) => isByAction(owner) && listOf(owner.uid) !== 'uncertain');
    const isTold = forecast.survivors.some(({ object }) => object.uid === uid);
    return lostAnOwner && !isTold ? `${before.kind} ${name}: lost an owner unforetold` : [];
  });
}

/** Kubernetes has been trying to delete or update it, in vain. */
export function isRefused({ graph, diagnosis }: Engine, { metadata: { uid } }: KubeObject): boolean {
  const record = graph.object(uid);
  return (
    record !== undefined &&
    !isTerminating(record) &&
    // What a namespace's deletion has come to is reached through the Namespace.
    graph.named('Namespace', undefined, record.namespace ?? '')?.deletedAt === undefined &&
    diagnosis.waits(record).some((wait) => wait.on === 'cause' && isRefusal(wait.cause))
  );
}

function diagnosed({ graph, diagnosis }: Engine, uids: string[]) {
  const steps = trace(
    diagnosis.context,
    uids.flatMap((uid) => graph.object(uid) ?? []),
  );
  return [...steps.values()].flatMap(({ record, causes }) =>
    [...new Map(causes.map((cause) => [cause.key, cause])).values()]
      // What controllers create is not forecast.
      .filter((cause) => !isOrderly(cause) && cause.reason !== 'recreated-dependents')
      .map((cause) => ({ record, cause, words: [cause.reason, cause.finalizer].join(' ').trim() })),
  );
}

/** The forecast's hangs against the diagnosis of what really hangs: the same causes, on as many objects. */
export function hangErrors(run: WorldRun, engine: Engine): string[] {
  if (!isCertain(run.forecast)) return [];
  // What was refused all along counts only if the action reaches it too.
  const errors = hangErrorsWithout(run.hung, run, engine);
  return errors.length > 0 && hangErrorsWithout([], run, engine).length === 0 ? [] : errors;
}

export function isCertain({ counts, unseen }: Forecast): boolean {
  return counts.uncertain === 0 && !unseen.some(({ summary }) => summary.startsWith('A race decides'));
}

function hangErrorsWithout(hung: KubeObject[], { objects, forecast }: WorldRun, engine: Engine): string[] {
  const named = [...forecast.stuck, ...forecast.hangs.map(({ object }) => object)].map(({ uid }) => uid);
  const refused = objects.filter((object) => !hung.includes(object) && isRefused(engine, object));
  const real = diagnosed(engine, [...named, ...uidsOf(...refused)]);
  const foretold = forecast.hangs.flatMap(({ reason, finalizer, alike }) =>
    Array<string>(alike).fill(reason === 'finalizer' ? `${reason} ${finalizer}` : reason!),
  );
  const [said, found] = [foretold, real.map(({ words }) => words)].map((all) => all.sort().join(', '));
  const arePlaced = forecast.hangs.every(({ object, reason }) =>
    real.some(({ record, cause }) => record.uid === object.uid && cause.reason === reason),
  );
  if (said === found && arePlaced) return [];
  const summaries = (all: { summary: string }[]) => all.map(({ summary }) => `\n  ${summary}`).join('');
  return [
    `forecast to hang on ${said}${summaries(forecast.hangs)}\nbut diagnosed as ${found}${summaries(real.map(({ cause }) => cause))}`,
  ];
}

export function describe({ index, objects, action }: WorldRun, errors: string[], after: Snapshot): string {
  const names = new Map(objects.map(({ kind, metadata }) => [metadata.uid, `${kind}/${metadata.name}`]));
  const lines = objects.map(({ metadata: m, spec, webhooks }) => {
    const owners = (m.ownerReferences ?? []).map(
      ({ apiVersion, kind, name, uid, controller, blockOwnerDeletion }) => {
        const spoilt = names.get(uid) !== `${kind}/${name}` || /beta/.test(apiVersion);
        return `<${uid}${spoilt ? ` as ${apiVersion} ${kind}/${name}` : ''}${controller ? ' controls' : ''}${blockOwnerDeletion ? ' blocks' : ''}>`;
      },
    );
    const rules = (webhooks as { rules: unknown }[] | undefined)?.map((webhook) =>
      JSON.stringify(webhook.rules),
    );
    const now = after.get(m.uid);
    const outcome = [fateOf(now), ...(now?.metadata.finalizers ?? [])].join(' ');
    return [
      m.uid,
      m.namespace,
      m.deletionTimestamp && 'terminating',
      m.finalizers,
      spec?.nodeName,
      rules,
      ...owners,
      `=> ${outcome}`,
    ]
      .filter(Boolean)
      .join(' ');
  });
  const text = [`World ${index}: ${errors.join('; ')}`, JSON.stringify(action), ...lines].join('\n');
  return text.replace(/[\da-f-]{36}/g, (uid) => names.get(uid) ?? 'absent');
}
