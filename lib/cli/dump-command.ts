import { Command } from 'commander';
import { capture } from '@/lib/cluster/capture';
import { writeOwnFormat } from '@/lib/dump/own-format';
import { saveDump } from '@/lib/dump/save-dump';
import { Problem } from '@/lib/model/errors/problem';
import { describeOmission } from '@/lib/model/source/dump-report';
import { counted } from '@/lib/model/text/sentence';
import { describeGaps, finalCoverage } from './caveats';
import { readOne, type ReadOptions, withReadOptions } from './reading';
import { print, tell } from './terminal';

const EXAMPLES = `
It holds names, labels, owners, finalizers and the little of spec and status that diagnosis needs:
no Secret or ConfigMap values, no environment variables, and only allow-listed annotations.

Examples:
  ownerscope dump > cluster.json
  ownerscope dump --context prod --file prod.json.gz
  ownerscope dump --from support-bundle.tar.gz --file small.json`;

interface DumpOptions extends ReadOptions {
  file?: string;
}

async function dump(options: DumpOptions): Promise<void> {
  const { file } = options;
  if (file === undefined && process.stdout.isTTY) {
    throw new Problem(
      400,
      'A dump is too long for a terminal. Give --file, or redirect it: ownerscope dump > cluster.json',
    );
  }
  using reading = await readOne(options);
  const taken = reading.client
    ? { ...(await capture(reading.engine, reading.client)), cluster: reading.name }
    : reading.dump;
  await (file === undefined ? print(writeOwnFormat(taken)) : saveDump(taken, file));
  tell(`Wrote ${counted(taken.records.length, 'object')}${file === undefined ? '' : ` to ${file}`}.`);
  for (const omission of reading.dump?.passedOver ?? []) tell(describeOmission(omission));
  for (const line of describeGaps(finalCoverage(reading).gaps)) tell(`Gap in coverage: ${line}`);
}

export function dumpCommand(): Command {
  return withReadOptions(new Command('dump'))
    .description('save a cluster without its secrets, for --from')
    .option('-f, --file <path>', 'write there instead of to standard output; gzipped if it ends in .gz')
    .addHelpText('after', EXAMPLES)
    .action(dump);
}
