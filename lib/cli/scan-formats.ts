import { inertJson } from '@/lib/model/text/invisible';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { markdownCode, markdownSentence, markdownText } from '@/lib/model/text/markdown';
import { listed } from '@/lib/model/text/sentence';
import { describeGaps } from './caveats';
import { ageOf, gapWarning, type Report, verdictOn, whereOf } from './scan-report';
import { aligned, plain, spoken, styled, toned, wrapped } from './terminal';

const HEADINGS = ['SEVERITY', 'TYPE', 'NAMESPACE', 'OBJECT', 'AGE', 'VERDICT'];

function tableOf(report: Report): string[] {
  const { findings, coverage, notes } = report;
  const rows = findings.map((finding) => {
    const verdicts = new Set(finding.causes.flatMap(({ verdict }) => verdict ?? []));
    const { severity, type, title } = finding;
    const cells = [toned(severity), type, plain(whereOf(finding)), styled('bold', title.summary)];
    return [...cells, ageOf(finding, report), [...verdicts].map(toned).join(', ') || '-'];
  });
  const [heading = '', ...lines] = aligned([HEADINGS, ...rows]);
  const entries = findings.flatMap((finding, index) => [lines[index] ?? '', wrapped('  ', spoken(finding))]);
  const gaps = describeGaps(coverage.gaps).map((line) => wrapped('  ', plain(line)));
  return [
    ...(findings.length > 0 ? [styled('dim', heading), ...entries, ''] : []),
    plain(verdictOn(report)),
    ...notes.map((note) => wrapped('', plain(note))),
    ...(gaps.length > 0 ? [styled('yellow', gapWarning(report)), ...gaps] : []),
  ];
}

function markdownRow(finding: Finding, report: Report): string[] {
  const [cause] = finding.causes;
  const verdicts = finding.causes.flatMap(({ verdict, finalizer = '' }) =>
    verdict ? `${verdict}: ${markdownCode(finalizer)}` : [],
  );
  return [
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
  const { name, findings, coverage, notes } = report;
  const headings = ['Severity', 'Type', 'Namespace', 'Object', 'Age', 'Verdict', 'Why', 'What to do'];
  const rows = [
    headings,
    headings.map(() => '---'),
    ...findings.map((finding) => markdownRow(finding, report)),
  ];
  const gaps = describeGaps(coverage.gaps).map((line) => `- ${markdownText(line)}`);
  return [
    `## Ownerscope scan of ${markdownText(name)}`,
    '',
    markdownText([verdictOn(report), ...notes].join(' ')),
    ...(findings.length > 0 ? ['', ...rows.map((cells) => `| ${cells.join(' | ')} |`)] : []),
    ...(gaps.length > 0 ? ['', `**${gapWarning(report)}**`, '', ...gaps] : []),
  ];
}

/** The answer of the findings route, unpaged, and what was read. With several clusters each finding names its own. */
function jsonOf(reports: Report[]): string[] {
  const items = reports.flatMap(({ name, findings }) =>
    reports.length > 1 ? findings.map((finding) => ({ ...finding, cluster: name })) : findings,
  );
  const clusters = reports.map(({ name, now, objectCount, coverage, dump }) => ({
    name,
    now: new Date(now).toISOString(),
    objectCount,
    coverage,
    dump,
  }));
  return [inertJson(JSON.stringify({ items, total: items.length, clusters }, null, 2))];
}

function inTurn(linesOf: (report: Report) => string[]): (reports: Report[]) => string[] {
  return (reports) => reports.flatMap((report) => ['', ...linesOf(report)]).slice(1);
}

export const FORMATS = { table: inTurn(tableOf), json: jsonOf, markdown: inTurn(markdownOf) };
