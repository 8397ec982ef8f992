import { inertJson } from '@/lib/model/text/invisible';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { markdownCode, markdownSentence, markdownText } from '@/lib/model/text/markdown';
import { listed } from '@/lib/model/text/sentence';
import { describeGaps } from './caveats';
import type { Comparison } from './scan-baseline';
import type { Earlier } from './scan-baseline-file';
import {
  ageOf,
  baselineVerdict,
  gapWarning,
  type Report,
  reportedIn,
  verdictOn,
  whereOf,
} from './scan-report';
import { aligned, plain, section, spoken, styled, toned, wrapped } from './terminal';

const HEADINGS = ['SEVERITY', 'TYPE', 'NAMESPACE', 'OBJECT', 'AGE', 'VERDICT'];

const FATES: Record<Comparison['unresolved'][number]['fate'], string> = {
  unseen: 'what would show that was not read',
  lasts: 'its objects are as they were',
  ignored: 'an ignore rule hides it',
};

/** What the baseline had and this scan has not, under a heading each. */
function departures({ sinceBaseline }: Report): [heading: string, lines: string[]][] {
  const { resolved = [], unresolved = [] } = sinceBaseline ?? {};
  const lineOf = (finding: Earlier): string => {
    const where = whereOf(finding);
    return `${finding.type}: ${finding.title.summary}${where === '-' ? '' : ` in ${where}`}`;
  };
  return [
    ['Resolved', resolved.map(lineOf)],
    ['Not known to be resolved', unresolved.map((one) => `${lineOf(one)} (${FATES[one.fate]})`)],
  ];
}

/** A first column that only a scan with a baseline has. */
function changeCell(
  { sinceBaseline }: Report,
  cell: (comparison: Comparison) => string | undefined,
): string[] {
  return sinceBaseline ? [cell(sinceBaseline) ?? ''] : [];
}

function remarksOn({ sinceBaseline, notes }: Report): string[] {
  return sinceBaseline ? [baselineVerdict(sinceBaseline), ...sinceBaseline.notes, ...notes] : notes;
}

function tableOf(report: Report): string[] {
  const [findings, { coverage }] = [reportedIn(report), report];
  const rows = findings.map((finding) => {
    const verdicts = new Set(finding.causes.flatMap(({ verdict }) => verdict ?? []));
    const { severity, type, title } = finding;
    const cells = [toned(severity), type, plain(whereOf(finding)), styled('bold', title.summary)];
    return [
      ...changeCell(report, ({ changes }) => changes.get(finding.id)),
      ...cells,
      ageOf(finding, report),
      [...verdicts].map(toned).join(', ') || '-',
    ];
  });
  const [heading = '', ...lines] = aligned([[...changeCell(report, () => 'CHANGE'), ...HEADINGS], ...rows]);
  const entries = findings.flatMap((finding, index) => [lines[index] ?? '', wrapped('  ', spoken(finding))]);
  const gaps = describeGaps(coverage.gaps).map((line) => wrapped('  ', plain(line)));
  return [
    ...(findings.length > 0 ? [styled('dim', heading), ...entries, ''] : []),
    plain(verdictOn(report)),
    ...remarksOn(report).map((note) => wrapped('', plain(note))),
    ...departures(report).flatMap(([title, items]) =>
      section(
        title,
        items.map((item) => wrapped('  ', plain(item))),
      ),
    ),
    ...(gaps.length > 0 ? [styled('yellow', gapWarning(report)), ...gaps] : []),
  ];
}

function markdownRow(finding: Finding, report: Report): string[] {
  const [cause] = finding.causes;
  const verdicts = finding.causes.flatMap(({ verdict, finalizer = '' }) =>
    verdict ? `${verdict}: ${markdownCode(finalizer)}` : [],
  );
  return [
    ...changeCell(report, ({ changes }) => changes.get(finding.id)),
    finding.severity,
    finding.type,
    markdownText(whereOf(finding)),
    markdownSentence(finding.title),
    ageOf(finding, report),
    listed([...new Set(verdicts)]).summary,
    markdownSentence(finding),
    cause ? markdownSentence(cause.advice) : '',
  ];
}

function markdownOf(report: Report): string[] {
  const [findings, { name, coverage }] = [reportedIn(report), report];
  const headings = [
    ...changeCell(report, () => 'Change'),
    'Severity',
    'Type',
    'Namespace',
    'Object',
    'Age',
    'Verdict',
    'Why',
    'What to do',
  ];
  const rows = [
    headings,
    headings.map(() => '---'),
    ...findings.map((finding) => markdownRow(finding, report)),
  ];
  const gaps = describeGaps(coverage.gaps).map((line) => `- ${markdownText(line)}`);
  return [
    `## Ownerscope scan of ${markdownText(name)}`,
    '',
    markdownText([verdictOn(report), ...remarksOn(report)].join(' ')),
    ...(findings.length > 0 ? ['', ...rows.map((cells) => `| ${cells.join(' | ')} |`)] : []),
    ...departures(report).flatMap(([title, items]) =>
      items.length > 0 ? ['', `**${title}**`, '', ...items.map((item) => `- ${markdownText(item)}`)] : [],
    ),
    ...(gaps.length > 0 ? ['', `**${gapWarning(report)}**`, '', ...gaps] : []),
  ];
}

/** The answer of the findings route, unpaged, and what was read. With several clusters each finding names its own. */
function jsonOf(reports: Report[]): string[] {
  const ofEach = (listOf: (report: Report) => object[] | undefined): object[] =>
    reports.flatMap((report) =>
      (listOf(report) ?? []).map((item) => (reports.length > 1 ? { ...item, cluster: report.name } : item)),
    );
  // Known ones are listed too, so that the output can be the next baseline.
  const items = ofEach(({ findings, sinceBaseline }) =>
    findings.map((finding) => ({ ...finding, change: sinceBaseline?.changes.get(finding.id) })),
  );
  const departed = reports.some(({ sinceBaseline }) => sinceBaseline) && {
    resolved: ofEach(({ sinceBaseline }) => sinceBaseline?.resolved),
    unresolved: ofEach(({ sinceBaseline }) => sinceBaseline?.unresolved),
  };
  const clusters = reports.map(({ name, uid, now, objectCount, coverage, dump }) => ({
    name,
    uid,
    now: new Date(now).toISOString(),
    objectCount,
    coverage,
    dump,
  }));
  return [inertJson(JSON.stringify({ items, total: items.length, ...departed, clusters }, null, 2))];
}

function inTurn(linesOf: (report: Report) => string[]): (reports: Report[]) => string[] {
  return (reports) => reports.flatMap((report) => ['', ...linesOf(report)]).slice(1);
}

export const FORMATS = { table: inTurn(tableOf), json: jsonOf, markdown: inTurn(markdownOf) };
