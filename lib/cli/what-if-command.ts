import { Command, Option } from 'commander';
import { Actions } from '@/lib/actions/actions';
import type { GraphView } from '@/lib/graph/view';
import { MAX_TARGETS, type Propagation } from '@/lib/model/actions/action';
import type { Harm, Plan } from '@/lib/model/actions/plan';
import { Problem } from '@/lib/model/errors/problem';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, kindNameOf } from '@/lib/model/objects/ref';
import { isKeptByHelm } from '@/lib/model/relations/manages';
import { counted, formatCount, listed } from '@/lib/model/text/sentence';
import { contentsOf } from '@/lib/runbooks/installation';
import { fullViewer } from '@/lib/server/viewers';
import { findObject, findRelease, parseWanted } from './find-object';
import { type Named, readNames } from './manifest-names';
import { namespaceOf, readAround } from './read-around';
import { type Reading, type ReadOptions, withReadOptions } from './reading';
import { forecastSections } from './review-lines';
import { printJson, printLines, spoken, styled, tell } from './terminal';
import { repeated } from './values';

const EXIT_HARM = 1;
const CASCADES = { background: 'Background', foreground: 'Foreground', orphan: 'Orphan' } satisfies Record<
  string,
  Propagation
>;
const HARMS: Record<Harm, string> = {
  hang: 'something would hang',
  'data-loss': 'data would be lost',
  'abandoned-finalizer': 'a finalizer would be left with nobody to remove it',
};

const EXAMPLES = `
-n says where the objects are. The whole cluster is still read, and nothing is sent but reads.
Exit 1 if anything would hang, lose data, or keep a finalizer that nobody is left to remove; 2 for an error.

Examples:
  ownerscope what-if ns/payments
  ownerscope what-if deploy/web svc/web -n shop --cascade foreground
  helm get manifest cert-manager -n cert-manager | ownerscope what-if -f -`;

interface WhatIfOptions extends ReadOptions {
  filename?: string[];
  release?: string;
  cascade: keyof typeof CASCADES;
  output: 'text' | 'json';
}

/** A manifest with no namespace is in `-n`'s. Failing that, it is the default namespace's, or the only one of its name. */
function lookUp(
  graph: GraphView,
  { groupKind, name, namespace }: Named,
  defaultNamespace = 'default',
): ObjectRecord[] {
  const info = graph.kind(groupKind);
  const scope = info?.namespaced ? (namespace ?? defaultNamespace) : undefined;
  const found = graph.named(groupKind, scope, name);
  if (found) return [found];
  const label = `${kindNameOf(groupKind)} ${name}`;
  const namesakes =
    namespace === undefined ? graph.ofKind(groupKind).filter((other) => other.name === name) : [];
  if (namesakes.length > 1) throw new Problem(400, `${label} has no namespace, and is in several. Give -n.`);
  if (namesakes.length === 1) return namesakes;
  if (info?.watched === false) {
    tell(`warning: ${label} is of a kind that is not read, so it is left out.`);
    return [];
  }
  if (info ? !graph.isLive(groupKind, scope) : !graph.knowsGroupOf(`${apiGroupOf(groupKind)}/v1`))
    throw new Problem(503, `${label} was not seen, but may exist: that kind is a gap in coverage.`);
  // Where its whole group is absent its CRD was never installed. Otherwise it is a slip, which must not pass the gate.
  if (!info && graph.kinds().some((other) => apiGroupOf(other.groupKind) === apiGroupOf(groupKind)))
    throw new Problem(400, `${label} is of a kind that the cluster does not serve: ${groupKind}.`);
  tell(`warning: ${label} does not exist${scope ? ` in namespace ${scope}` : ''}, so it is left out.`);
  return [];
}

function targetsIn(
  { engine, defaultNamespace }: Reading,
  args: string[],
  named: Named[],
  options: WhatIfOptions,
): ObjectRecord[] {
  const { graph, diagnosis } = engine;
  const namespace = namespaceOf(options);
  const { release } =
    options.release === undefined ? {} : findRelease(graph, options.release, namespace, defaultNamespace);
  return [
    ...args.map((arg) => findObject(graph, parseWanted(arg, undefined, namespace), defaultNamespace)),
    ...named.flatMap((one) =>
      lookUp(graph, { ...one, namespace: one.namespace ?? namespace }, defaultNamespace),
    ),
    ...(release ? contentsOf(diagnosis.context, release).removed : []),
  ];
}

function planLines(plan: Plan): string[] {
  const harms = listed(plan.harms.map((harm) => HARMS[harm])).summary;
  const verdict = harms
    ? styled('red', `Not safe: ${harms}.`)
    : styled('green', 'No hang, loss of data or abandoned finalizer is in sight.');
  return [spoken(plan.explanation.title), ...forecastSections(plan), '', verdict];
}

async function whatIf(given: string[], options: WhatIfOptions): Promise<void> {
  const { filename = [], release, cascade, output } = options;
  // As in kubectl, `deploy a b` is `deploy/a deploy/b`.
  const [type = '', ...names] = given;
  const args =
    names.length > 0 && !given.join().includes('/') ? names.map((name) => `${type}/${name}`) : given;
  if (args.length + filename.length === 0 && release === undefined)
    throw new Problem(400, 'Say what would be deleted: KIND/NAME, -f FILE or --release NAME.');
  const named = (await Promise.all(filename.map(readNames))).flat();
  const namespace = namespaceOf(options);
  const first = args[0]
    ? parseWanted(args[0], undefined, namespace)
    : { type: 'deployments', name: '', namespace };
  using reading = await readAround(first, { ...options, readOnly: true });

  const targets = targetsIn(reading, args, named, options);
  const uids = [...new Set(targets.map(({ uid }) => uid))];
  const kept = named.length > 0 ? targets.filter(isKeptByHelm) : [];
  if (kept.length > 0)
    tell(
      `note: This includes ${listed(kept).summary}, which Helm itself would keep. --release leaves those out.`,
    );
  if (uids.length === 0)
    throw new Problem(404, 'None of these objects exists, so there is nothing to forecast.');
  if (uids.length > MAX_TARGETS)
    throw new Problem(
      400,
      `That is ${counted(uids.length, 'object')}, and the limit is ${formatCount(MAX_TARGETS)}.`,
    );
  const { engine, client } = reading;
  // With no dry run, an account that may only read gets the whole forecast.
  const actions = new Actions({ engine, live: client && { client }, readOnly: true });
  const plan = await actions.plan(
    { type: 'delete', uids, propagation: CASCADES[cascade] },
    fullViewer({ admin: true }),
  );
  if (plan.refusedBy === 'check') throw new Problem(503, plan.refusal ?? '');
  const explanation = { ...plan.explanation, refusal: undefined };
  await (output === 'json'
    ? printJson({ ...plan, allowed: true, refusal: undefined, refusedBy: undefined, explanation })
    : printLines(planLines(plan)));
  if (plan.harms.length > 0) process.exitCode = EXIT_HARM;
}

export function whatIfCommand(): Command {
  return withReadOptions(new Command('what-if'))
    .description('forecast a deletion: what goes, what hangs, and what is left behind')
    .usage('KIND/NAME... | -f FILE | --release NAME [options]')
    .argument('[KIND/NAME...]', 'the objects, as kubectl takes them')
    .option(
      '-f, --filename <file>',
      'the objects in these manifests, or - for standard input, repeatable',
      repeated,
    )
    .option('--release <name>', 'what `helm uninstall` would delete')
    .addOption(
      new Option('--cascade <policy>', 'as in kubectl delete')
        .choices(Object.keys(CASCADES))
        .default('background'),
    )
    .addOption(
      new Option('-o, --output <format>', 'how to print it').choices(['text', 'json']).default('text'),
    )
    .addHelpText('after', EXAMPLES)
    .action(whatIf);
}
