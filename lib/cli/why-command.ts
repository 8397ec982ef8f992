import { inertJson } from '@/lib/model/text/invisible';
import { Command, Option } from 'commander';
import { quoted } from '@/lib/actions/kubectl';
import type { GraphView } from '@/lib/graph/view';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { within } from '@/lib/async/waiting';
import { explain } from './explanation';
import { argumentsFor, findObject, kindsNamed, parseWanted, type Wanted } from './find-object';
import { namespaceOf, readAround, tellCaveats } from './read-around';
import { type Reading, type ReadOptions, withReadOptions } from './reading';
import { printJson, printLines, styled, tell } from './terminal';
import type { StorageOptions } from '@/lib/storage/storage';
import { cascadeLines } from './cascade-lines';
import { withDatabaseOptions } from './options';
import { lastLifeOf } from './stored-history';

const EXAMPLES = `
-n says where the object is. The whole cluster is still read, since its controller may be anywhere.

Examples:
  ownerscope why ns/payments
  ownerscope why deploy/web -n shop
  ownerscope why widgets.example.com/x --from dump.json
  kubectl ownerscope why pvc data -n shop`;

interface WhyOptions extends ReadOptions, StorageOptions {
  output: 'tree' | 'json';
}

/** The command that finishes its deletion, on the same cluster. */
function fixLines(
  graph: GraphView,
  record: ObjectRecord,
  { kubeconfig, context: [context] = [] }: WhyOptions,
): string[] {
  const words = [
    ...argumentsFor(record, kindsNamed(graph, record.kind).length > 1),
    ...(kubeconfig === undefined ? [] : ['--kubeconfig', kubeconfig]),
    ...(context === undefined ? [] : ['--context', context]),
  ];
  return [
    '',
    `${styled('bold', 'To review and run the steps that finish it:')} ownerscope fix ${words.map(quoted).join(' ')}`,
  ];
}

/** An object that has gone is still an error, after its cascade has been printed. */
async function findOrTell(reading: Reading, wanted: Wanted, options: WhyOptions): Promise<ObjectRecord> {
  try {
    return findObject(reading.engine.graph, wanted, reading.defaultNamespace);
  } catch (error) {
    const history = await lastLifeOf(reading, wanted, options).catch((trouble: unknown) =>
      tell(`warning: The history cannot be read. ${messageOf(trouble)}`),
    );
    if (history) await (options.output === 'json' ? printJson(history) : printLines(cascadeLines(history)));
    throw error;
  }
}

async function answer(reading: Reading, wanted: Wanted, options: WhyOptions): Promise<string[]> {
  const { output, timeout } = options;
  const { engine } = reading;
  const { uid } = await findOrTell(reading, wanted, options);
  engine.preferredUid = uid;
  // Asking makes the details that it rests on wanted.
  const observer = engine.diagnosis.observe(() => engine.diagnosis.detail(uid));
  observer.read();
  await within(timeout, engine.settled());
  const [record, detail] = [engine.graph.object(uid), observer.read()];
  if (!record || !detail) throw new Problem(404, `${wanted.type}/${wanted.name} has just been deleted.`);
  return output === 'json'
    ? [inertJson(JSON.stringify(detail, null, 2))]
    : [
        ...explain(engine.diagnosis, record, detail),
        ...(detail.deletion && !reading.dump ? fixLines(engine.graph, record, options) : []),
      ];
}

async function why(first: string, second: string | undefined, options: WhyOptions): Promise<void> {
  const wanted = parseWanted(first, second, namespaceOf(options));
  using reading = await readAround(wanted, options);
  await printLines(await answer(reading, wanted, options));
  tellCaveats(reading);
}

export function whyCommand(): Command {
  return withDatabaseOptions(withReadOptions(new Command('why')))
    .description('show what an object’s deletion waits for, or why it went')
    .usage('KIND/NAME [options]')
    .argument('<KIND/NAME>', 'the object, as kubectl takes it')
    .argument('[NAME]', 'its name, after KIND alone')
    .addOption(
      new Option('-o, --output <format>', 'how to print it').choices(['tree', 'json']).default('tree'),
    )
    .addHelpText('after', EXAMPLES)
    .action(why);
}
