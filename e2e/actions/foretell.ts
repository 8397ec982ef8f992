import { setTimeout as sleep } from 'node:timers/promises';
import type { Action } from '@/lib/model/actions/action';
import type { Ref } from '@/lib/model/objects/ref';
import type { ControlPlane } from '../cluster/control-plane';
import type { Stage } from '../cluster/stage';
import { expect } from '../fixtures';
import type { Player } from '../support/side-by-side';
import { fateErrors } from './differential/errors';
import { QUIET_MS, snapshot } from './differential/observe';
import type { Operator } from './operator';

export type Case = (operator: Operator, s: Stage) => Promise<unknown>;

export const named = (objects: Ref[]) => objects.map(({ kind, name }) => `${kind}/${name}`).sort();

/** Gives each case a namespace of its own, whose name is no part of another's. */
export function forecasting(operator: Operator, cluster: ControlPlane, prefix: string): Player<Case> {
  return async (play, index) =>
    play(operator, await cluster.namespace(`${prefix}-${String.fromCharCode(97 + index)}`));
}

/** Performs the action, and holds its forecast to what is expected and then to every object of the case. */
export async function foretells(
  operator: Operator,
  s: Stage,
  action: Action,
  expected: Partial<Record<'gone' | 'stuck' | 'uncertain', string[]>>,
) {
  const outlook = async () => {
    const { gone, stuck, uncertain } = (await operator.plan(action)).forecast;
    return { gone: named(gone), stuck: named(stuck), uncertain: named(uncertain) };
  };
  const { gone = [], stuck = [], uncertain = [] } = expected;
  await expect
    .poll(outlook)
    .toEqual({ gone: gone.toSorted(), stuck: stuck.toSorted(), uncertain: uncertain.toSorted() });
  const objects = (await s.api.everything()).filter(({ metadata: { namespace, name } }) =>
    `${namespace} ${name}`.includes(s.namespace),
  );
  const plan = await operator.plan(action);
  expect(await operator.perform(action, plan)).toMatchObject(action.uids.map(() => ({ outcome: 'done' })));
  const errors = async () =>
    fateErrors({ objects, action, forecast: plan.forecast }, await snapshot(s.cluster));
  await expect.poll(errors, { timeout: 100_000 }).toEqual([]);
  // That nothing else goes shows only with time.
  await sleep(QUIET_MS);
  expect(await errors()).toEqual([]);
  return plan;
}

export async function warnsOf(operator: Operator, action: Action, ...words: string[]) {
  const warnings = async () => (await operator.plan(action)).warnings;
  await expect
    .poll(warnings)
    .toEqual(expect.arrayContaining(words.map((text) => expect.stringContaining(text))));
}
