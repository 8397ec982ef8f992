import { Command, Option } from 'commander';
import { type Severity, severitySchema } from '@/lib/model/diagnosis/finding';
import { isProblem } from '@/lib/model/errors/problem';
import { describeGaps } from './caveats';
import { readersFor, type ReadOptions, withReadOptions } from './reading';
import { Baseline } from './scan-baseline';
import { FORMATS } from './scan-formats';
import { gapWarning, type Report, reportedIn, reportOf } from './scan-report';
import { printLines, tell } from './terminal';

const EXIT = { clean: 0, findings: 1, incomplete: 2 };
const HELP = `
Exit code: 1 for any finding at --fail-on or above, else 2 for an error or a gap in coverage, else 0.

Examples:
  ownerscope scan                                  the current context
  ownerscope scan -n payments --fail-on critical   one namespace, as a gate in CI
  ownerscope scan --baseline known.json            only what is new or worse
  ownerscope scan --context eu --context us -o markdown
  ownerscope scan --from support-bundle.tar.gz -o json`;

interface ScanOptions extends ReadOptions {
  output: keyof typeof FORMATS;
  failOn: Severity | 'never';
  baseline?: string;
}

async function scan(options: ScanOptions): Promise<number> {
  const readers = readersFor(options);
  const baseline =
    options.baseline === undefined ? undefined : new Baseline(options.baseline, readers.length);
  const reports: Report[] = [];
  for (const read of readers) {
    try {
      const reading = await read();
      reports.push(reportOf(reading, baseline));
      reading[Symbol.dispose]();
    } catch (error) {
      // One cluster that is down does not hide the findings of the others.
      if (!isProblem(error)) throw error;
      tell(`error: ${error.message}`);
    }
  }
  if (reports.length > 0) await printLines(FORMATS[options.output](reports));
  for (const name of baseline?.uncompared() ?? [])
    tell(`note: The baseline also has ${name}, which this scan did not read.`);
  for (const note of options.output === 'json'
    ? reports.flatMap(({ sinceBaseline }) => sinceBaseline?.notes ?? [])
    : [])
    tell(`note: ${note}`);

  const incomplete = reports.filter(({ coverage }) => coverage.gaps.length > 0);
  for (const report of options.output === 'json' ? incomplete : []) {
    tell(`${report.name}: ${gapWarning(report)}`);
    for (const line of describeGaps(report.coverage.gaps)) tell(`  ${line}`);
  }
  const worstFirst: string[] = severitySchema.options;
  const failing = worstFirst.slice(0, worstFirst.indexOf(options.failOn) + 1);
  if (reports.flatMap(reportedIn).some(({ severity }) => failing.includes(severity))) return EXIT.findings;
  return incomplete.length > 0 || reports.length < readers.length ? EXIT.incomplete : EXIT.clean;
}

export function scanCommand(): Command {
  return withReadOptions(new Command('scan'))
    .description('list the findings, worst first')
    .addOption(
      new Option('-o, --output <format>', 'how to print them').choices(Object.keys(FORMATS)).default('table'),
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 for a finding this bad or worse')
        .choices([...severitySchema.options, 'never'])
        .default('warning'),
    )
    .option('--baseline <file>', 'an earlier `scan -o json`: fail only on what it did not have')
    .addHelpText('after', HELP)
    .action(async (options: ScanOptions) => {
      process.exitCode = await scan(options);
    });
}
