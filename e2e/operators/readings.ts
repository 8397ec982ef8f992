import type { Judgement } from '@/lib/model/controllers/verdict';
import type { Ref } from '@/lib/model/objects/ref';
import type { ControlPlane } from '../cluster/control-plane';
import { Engine, type EngineOptions } from '../support/engine';
import { until } from '../support/until';
import { type Held, type Install, keyOf, manifestOf, type State, workloadsOf } from './corpus';
import { Installer } from './installer';

const TRUTH = { A: 'alive', B: 'down', C: 'down', D: 'dead', E: 'dead' };
const STUCK_AFTER = 1000;
/** Longer than a trace needs to settle, and than an answer must last to be remembered. */
const SETTLED_MS = 3500;
/** An entry that says nothing, and wins over every bundled one. */
const NO_CATALOGUE = { finalizers: [{ name: '*', project: 'None' }] };

export interface Reading {
  of: string;
  state: State;
  /** Its own controller is healthy. */
  isBystander: boolean;
  /** Read by a process that started afterwards. */
  isFresh: boolean;
  hasCatalogue: boolean;
  truth: string;
  judgement: Judgement;
  controller: string;
  /** For a fresh reading: the verdict once every Lease and binding that is offered as a leftover has gone. */
  afterCleanUp?: string;
}

/** An object that was called a leftover, or a dead dependency. */
export interface Left {
  state: State;
  object: Ref;
  /** It is of an install that is whole in that state. */
  isOfWholeInstall: boolean;
}

type Case = Held & { of: string; uid: string; wave: number; install: Install };

function leftIn({ diagnosis }: Engine): Ref[] {
  return diagnosis
    .findings()
    .flatMap(({ finding, affected }) =>
      ['leftover', 'dead-dependency'].includes(finding.type) ? affected : [],
    );
}

function isPartOf({ objects, leases }: Install, { kind, name, namespace }: Ref): boolean {
  return kind === 'Lease'
    ? leases.some((lease) => lease.name === name && lease.namespace === namespace)
    : objects.some((fact) => fact.kind === kind && manifestOf(fact).metadata.name === name);
}

/** Breaks the operators a third at a time, in each of four ways, and reads every verdict each time. */
export async function readCorpus(
  cluster: ControlPlane,
  installs: Install[],
): Promise<{ readings: Reading[]; left: Left[] }> {
  const installer = new Installer(cluster, installs);
  await installer.installAll();
  const cases: Case[] = await Promise.all(
    installs.flatMap((install) =>
      install.cases.map(async (held) => {
        const { uid } = (await installer.hang(install, held)).metadata;
        return { wave: install.wave, ...held, of: `${install.name} ${held.kind}`, uid, install };
      }),
    ),
  );
  const options: EngineOptions = { kubeconfig: cluster.kubeconfig, stuckAfter: STUCK_AFTER };
  const startBoth = () =>
    Promise.all([Engine.start(options), Engine.start({ ...options, config: NO_CATALOGUE })]);
  const watching = await startBoth();
  const readings: Reading[] = [];
  const left: Left[] = [];

  const record = async (engines: Engine[], state: State, hit: Case[]) => {
    for (const engine of engines) {
      await engine.settled();
      const isBroken = (object: Ref) => state !== 'A' && hit.some(({ install }) => isPartOf(install, object));
      const found = leftIn(engine);
      left.push(...found.map((object) => ({ state, object, isOfWholeInstall: !isBroken(object) })));
      const judge = ({ uid, finalizer }: Case) =>
        engine.diagnosis.judge(engine.graph.object(uid)!, finalizer);
      const judgements = cases.map(judge);
      // A fresh one has nothing but the traces to go by. It is stopped next, so only its own graph loses them.
      const traces = engines === watching ? [] : found.filter(({ kind }) => /Lease|Binding/.test(kind));
      for (const { uid } of traces) engine.store.remove(engine.graph.object(uid)!);
      await engine.settled();
      for (const [index, one] of cases.entries()) {
        const isBystander = state === 'A' || !hit.includes(one);
        const truth = hit.includes(one) ? (one.truth?.[state] ?? TRUTH[state]) : 'alive';
        const judgement = judgements[index]!;
        const how = { isFresh: engines !== watching, hasCatalogue: engine === engines[0] };
        readings.push({
          of: one.of,
          state,
          isBystander,
          ...how,
          truth,
          judgement,
          controller: one.controller,
          afterCleanUp: how.isFresh ? judge(one).verdict : undefined,
        });
      }
    }
  };
  const read = async (state: State, hit: Case[]) => {
    const fresh = state === 'D' || state === 'E' ? await startBoth() : [];
    const since = Date.now();
    const marker = await cluster.in('default').configMap(`marker-${since}`);
    await Promise.all(watching.map((engine) => engine.seen(marker)));
    await until('the waiting periods to pass', () => Date.now() > since + SETTLED_MS);
    await record(watching, state, hit);
    await record(fresh, state, hit);
    for (const engine of fresh) engine.stop();
  };

  try {
    await read('A', cases);
    for (const wave of new Set(cases.map((one) => one.wave).sort())) {
      const hit = cases.filter((one) => one.wave === wave);
      const broken = workloadsOf(installs).filter((fact) =>
        hit.some(({ controller }) => controller === keyOf(fact)),
      );
      const pods = await installer.crash(broken);
      await read('C', hit);
      await installer.scaleToZero(broken, pods);
      await read('B', hit);
      await installer.remove(broken);
      await read('E', hit);
      await installer.start(broken);
      await read('A', cases);
      const leaving = installs.filter((install) => install.wave === wave);
      await installer.uninstall(leaving);
      await read(
        'D',
        cases.filter(({ install }) => install.wave === wave),
      );
      await installer.install(leaving);
    }
  } finally {
    for (const engine of watching) engine.stop();
  }
  return { readings, left };
}
