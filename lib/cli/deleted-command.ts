import { Command, Option } from 'commander';
import { Cascades } from '@/lib/history/cascades';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { Problem } from '@/lib/model/errors/problem';
import type { Cascade } from '@/lib/model/history/cascade';
import { kindsIn } from '@/lib/model/history/cascade-words';
import { compareText } from '@/lib/model/objects/ref';
import { formatDuration } from '@/lib/model/text/duration';
import type { JournalStore } from '@/lib/storage/journal/journals';
import { Storage, type StorageOptions } from '@/lib/storage/storage';
import { nameOf } from './cascade-lines';
import { withDatabaseOptions } from './options';
import { aligned, plain, printJson, printLines, styled, tell } from './terminal';
import { namespaceName, repeated, wholeNumber } from './values';
import { loadKubeconfig } from '@/lib/kube/connect/kubeconfig';
import { BUILT_IN_KINDS } from '@/lib/dump/built-in-kinds';

const EXAMPLES = `
It reads what a server has recorded, and asks no cluster.

Examples:
  ownerscope deleted
  ownerscope deleted secret -n shop
  ownerscope deleted --routine --database-url postgres://db/ownerscope`;

interface DeletedOptions extends StorageOptions {
  context?: string[];
  kubeconfig?: string;
  namespace?: string;
  routine?: boolean;
  limit: number;
  output: 'table' | 'json';
}

type Listed = Cascade & { cluster: string };

function chosen(journals: JournalStore[], options: DeletedOptions): JournalStore[] {
  const current = options.kubeconfig && loadKubeconfig(options.kubeconfig)?.currentContext;
  const context = options.context ?? (current ? [current] : undefined);
  const names = journals.map(({ clusterName }) => clusterName);
  const unknown = context?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Problem(
      404,
      `Nothing is recorded of the context ${unknown}. There is a history of: ${names.join(', ')}.`,
    );
  return journals.filter(({ clusterName }) => context?.includes(clusterName) ?? true);
}

function rowOf({ at, earliest, root, terminating, by, reason, unsettled, ...cascade }: Listed): string[] {
  const ago = (moment: string): string => formatDuration(Date.now() - Date.parse(moment));
  return [
    earliest === undefined ? ago(at) : `${ago(at)} to ${ago(earliest)}`,
    plain(root.namespace ?? ''),
    nameOf(root) + (terminating ? ' (terminating)' : ''),
    reason + (unsettled ? '?' : ''),
    by ? plain(by.user) : styled('dim', 'unknown'),
    plain(kindsIn(cascade)),
  ];
}

function tableOf(items: Listed[], withCluster: boolean): string[] {
  const heads = [...(withCluster ? ['CLUSTER'] : []), 'AGO', 'NAMESPACE', 'DELETED', 'WHY', 'BY', 'WENT'];
  const rows = items.map((item) => [...(withCluster ? [plain(item.cluster)] : []), ...rowOf(item)]);
  return aligned([heads.map((head) => styled('bold', head)), ...rows]);
}

async function deleted(words: string[], options: DeletedOptions): Promise<void> {
  const { namespace, routine, limit } = options;
  await using storage = Storage.forReading(options);
  const all = await storage.journals.list();
  if (all.length === 0) {
    throw new Problem(
      404,
      'No history is kept here. A server records one: give the --data-dir or --database-url that it has.',
    );
  }
  const journals = chosen(all, options);
  const found: Listed[] = [];
  let isCut = false;
  for (const { reader, clusterName: cluster } of journals) {
    const page = await new Cascades(reader, UNRESTRICTED, BUILT_IN_KINDS).list({
      q: words.join(' '),
      namespace,
      routine,
      limit,
    });
    found.push(...page.items.map((item) => ({ ...item, cluster })));
    isCut ||= page.next !== undefined;
  }
  const items = found.sort((a, b) => compareText(b.at, a.at)).slice(0, limit);
  if (options.output === 'json') await printJson({ items });
  else if (items.length > 0) await printLines(tableOf(items, journals.length > 1));
  else tell('No deletion is recorded that matches.');
  if (isCut || found.length > limit) tell('There are older ones: raise --limit, or give some words.');
  if (options.output === 'table' && !routine) tell('Routine churn is folded. --routine lists it.');
}

export function deletedCommand(): Command {
  return withDatabaseOptions(new Command('deleted'))
    .description('list recent deletions, each with what went by it')
    .argument('[TEXT...]', 'words of a name, kind or namespace; or a UID')
    .option('--context <name>', 'only of this context, repeatable (default: all)', repeated)
    .option('--kubeconfig <file>', 'only of this kubeconfig’s current context')
    .option('-n, --namespace <name>', 'only what was in this namespace', namespaceName)
    .option('--routine', 'list the routine churn instead, such as rollouts and finished Jobs')
    .option('--limit <number>', 'how many to list', wholeNumber(1, 1000), 25)
    .addOption(
      new Option('-o, --output <format>', 'how to print it').choices(['table', 'json']).default('table'),
    )
    .addHelpText('after', EXAMPLES)
    .action(deleted);
}
