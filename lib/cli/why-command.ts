import { inertJson } from '@/lib/model/text/invisible';
import { Command, Option } from 'commander';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { Problem } from '@/lib/model/errors/problem';
import { counted } from '@/lib/model/text/sentence';
import { within } from '@/lib/async/waiting';
import { dumpCaveats, finalCoverage } from './caveats';
import { explain } from './explanation';
import { findObject, kindsNamed, parseWanted, type Wanted } from './find-object';
import { type Reading, readOne, type ReadOptions, withReadOptions } from './reading';
import { printLines, tell } from './terminal';

const EXAMPLES = `
-n says where the object is. The whole cluster is still read, since its controller may be anywhere.

Examples:
  ownerscope why ns/payments
  ownerscope why deploy/web -n shop
  ownerscope why widgets.example.com/x --from dump.json
  kubectl ownerscope why pvc data -n shop`;

interface WhyOptions extends ReadOptions {
  output: 'tree' | 'json';
}

/** The whole cluster or, for someone who may not list it, the namespace that the object is in. */
async function readAround({ type, name, namespace }: Wanted, options: WhyOptions): Promise<Reading> {
  const whole = await readOne({ ...options, namespace: undefined });
  const { graph } = whole.engine;
  const groupKinds = kindsNamed(graph, type).map(({ groupKind }) => groupKind);
  const isRefused = groupKinds.some((groupKind) => graph.coverage(groupKind)?.state === 'forbidden');
  const own = groupKinds.includes(NAMESPACE) ? name : (namespace ?? whole.defaultNamespace);
  if (!isRefused || whole.dump || own === undefined) return whole;
  whole.close();
  return readOne({ ...options, namespace: [own] });
}

async function answer(reading: Reading, wanted: Wanted, { output, timeout }: WhyOptions): Promise<string[]> {
  const { engine } = reading;
  const { uid } = findObject(engine.graph, wanted, reading.defaultNamespace);
  engine.preferredUid = uid;
  // Asking makes the details that it rests on wanted.
  const observer = engine.diagnosis.observe(() => engine.diagnosis.detail(uid));
  observer.read();
  await within(timeout, engine.settled());
  const [record, detail] = [engine.graph.object(uid), observer.read()];
  if (!record || !detail) throw new Problem(404, `${wanted.type}/${wanted.name} has just been deleted.`);
  return output === 'json'
    ? [inertJson(JSON.stringify(detail, null, 2))]
    : explain(engine.diagnosis, record, detail);
}

async function why(first: string, second: string | undefined, options: WhyOptions): Promise<void> {
  const [namespace, ...more] = options.namespace ?? [];
  if (more.length > 0) throw new Problem(400, 'An object is in one namespace. Give -n once.');
  const wanted = parseWanted(first, second, namespace);
  const reading = await readAround(wanted, options);
  try {
    await printLines(await answer(reading, wanted, options));
    for (const caveat of dumpCaveats(reading)) tell(caveat);
    const unseen = new Set(finalCoverage(reading).gaps.map(({ groupKind }) => groupKind)).size;
    if (unseen > 0) {
      tell(
        `Coverage has gaps in ${counted(unseen, 'kind')}, so this may not be all. \`ownerscope scan\` lists them.`,
      );
    }
  } finally {
    reading.close();
  }
}

export function whyCommand(): Command {
  return withReadOptions(new Command('why'))
    .description('show what an object’s deletion waits for, as a tree')
    .usage('KIND/NAME [options]')
    .argument('<KIND/NAME>', 'the object, as kubectl takes it')
    .argument('[NAME]', 'its name, after KIND alone')
    .addOption(
      new Option('-o, --output <format>', 'how to print it').choices(['tree', 'json']).default('tree'),
    )
    .addHelpText('after', EXAMPLES)
    .action(why);
}
