import { Command, InvalidArgumentError, Option } from 'commander';
import { within } from '@/lib/async/waiting';
import type { ObjectTree } from '@/lib/model/diagnosis/tree';
import { Problem } from '@/lib/model/errors/problem';
import { treeOf } from '@/lib/views/tree';
import { findObject, findRelease, parseWanted } from './find-object';
import { namespaceOf, readAround, tellCaveats } from './read-around';
import { type ReadOptions, withReadOptions } from './reading';
import { printJson, printLines } from './terminal';
import { treeLines } from './tree-lines';

const SHOWN_ALIKE = 20;
const NOTHING = { nodes: [], omitted: [] };
const EXAMPLES = `
-n says where the object is. The whole cluster is still read, since its dependents may be anywhere.

Examples:
  ownerscope tree deploy/web -n shop
  ownerscope tree pod/web-7d9f6-x7k2p --direction up
  ownerscope tree application/shop -n argocd --depth 1
  ownerscope tree --release cert-manager`;

interface TreeOptions extends ReadOptions {
  output: 'tree' | 'json';
  direction: 'both' | 'up' | 'down';
  release?: string;
  depth?: number;
  all?: boolean;
}

function steps(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

function facing(tree: ObjectTree, direction: TreeOptions['direction']): ObjectTree {
  return {
    ...tree,
    ...(direction === 'up' && { dependents: NOTHING }),
    ...(direction === 'down' && { owners: NOTHING }),
  };
}

async function printTree(
  first: string | undefined,
  second: string | undefined,
  options: TreeOptions,
): Promise<void> {
  const { release, output, direction, depth, all, timeout } = options;
  if ((first === undefined) === (release === undefined))
    throw new Problem(400, 'Name one object, as in deploy/web, or give --release NAME.');
  const namespace = namespaceOf(options);
  const wanted =
    first === undefined
      ? { type: 'secrets', name: release ?? '', namespace }
      : parseWanted(first, second, namespace);
  using reading = await readAround(wanted, options);
  const { engine, defaultNamespace } = reading;
  const { graph, diagnosis } = engine;
  const { uid } =
    release === undefined
      ? findObject(graph, wanted, defaultNamespace)
      : findRelease(graph, release, namespace, defaultNamespace);

  const alike = all === true || output === 'json' ? undefined : SHOWN_ALIKE;
  const observer = diagnosis.observe(() => treeOf(diagnosis, uid, { depth, alike }));
  observer.read();
  await within(timeout, engine.settled());
  const whole = observer.read();
  if (!whole) throw new Problem(404, `${wanted.type}/${wanted.name} has just been deleted.`);
  const tree = facing(whole, direction);
  const clock = { now: diagnosis.now(), isUndated: diagnosis.context.isUndated };
  await (output === 'json' ? printJson(tree) : printLines(treeLines(tree, clock)));
  tellCaveats(reading);
}

export function treeCommand(): Command {
  return withReadOptions(new Command('tree'))
    .description('show an object’s owners and dependents, and what manages them')
    .usage('KIND/NAME | --release NAME [options]')
    .argument('[KIND/NAME]', 'the object, as kubectl takes it')
    .argument('[NAME]', 'its name, after KIND alone')
    .option('--release <name>', 'start from a Helm release')
    .addOption(
      new Option('--direction <way>', 'owners, dependents or both')
        .choices(['up', 'down', 'both'])
        .default('both'),
    )
    .option('--depth <steps>', 'go no further than this from the object', steps)
    .option('--all', `list more than ${SHOWN_ALIKE} of one kind under one object`)
    .addOption(
      new Option('-o, --output <format>', 'how to print it').choices(['tree', 'json']).default('tree'),
    )
    .addHelpText('after', EXAMPLES)
    .action(printTree);
}
