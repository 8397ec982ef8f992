import type { AuditEntry } from '@/lib/model/actions/audit';
import { runsAmong, tallyOf } from '@/lib/model/actions/runs';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Cause } from '@/lib/model/diagnosis/finding';
import {
  type Aftermath,
  AFTERMATH_LABELS,
  type Incident,
  rehearsalWarning,
  WITHHELD_ACTIONS,
} from '@/lib/model/history/incident';
import { WHAT_THE_PAST_SHOWS } from '@/lib/model/history/past';
import { markdownCode, markdownSentence, markdownText } from '@/lib/model/text/markdown';
import type { Ref } from '@/lib/model/objects/ref';
import type { Judgement } from '@/lib/model/controllers/verdict';
import { focusOf } from './scene';

function moment(at: string): string {
  return `${at.slice(0, 10)} ${at.slice(11, 19)} UTC`;
}

function named({ kind, namespace, name }: Ref): string {
  return markdownText(`${kind} ${namespace ? `${namespace}/` : ''}${name}`.trim());
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [`## ${title}\n\n${lines.join('\n').trim()}`] : [];
}

function table(head: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
}

function factLines({
  object,
  cluster,
  source,
  capturedAt,
  capturedBy,
  imported,
  rehearsed,
  past,
  url,
}: Incident): string[] {
  const uid = cluster.uid ? `, whose kube-system has the UID ${markdownCode(cluster.uid)}` : '';
  return [
    `- **Object:** ${named(object)}, UID ${markdownCode(object.uid)}`,
    `- **${source === 'live' ? 'Cluster' : 'Dump'}:** ${markdownText(cluster.name)}${uid}`,
    `- **Captured:** ${moment(capturedAt)} by ${markdownText(capturedBy)}`,
    ...(past
      ? [
          `- **Of a past moment:** ${moment(past.at)}, rebuilt from the history. ${WHAT_THE_PAST_SHOWS}`,
          ...past.doubts.map((doubt) => `  - ${markdownText(doubt)}`),
        ]
      : []),
    ...(rehearsed ? [`- **Rehearsal:** ${rehearsalWarning(rehearsed)}`] : []),
    ...(imported
      ? [`- **Imported from a file:** ${moment(imported.at)} by ${markdownText(imported.by)}`]
      : []),
    `- **Link:** <${new URL(url).href}>`,
  ];
}

function judgementLines({ name, verdict, evidence }: Judgement): string[] {
  return [
    `- Finalizer ${markdownCode(name)}: **${verdict}**`,
    ...evidence.map((item) => `  - ${markdownSentence(item)}${item.at ? ` (${moment(item.at)})` : ''}`),
  ];
}

function causeLines(cause: Cause): string[] {
  return [
    `- ${markdownSentence(cause)}`,
    ...(cause.judgement ? judgementLines(cause.judgement).map((line) => `  ${line}`) : []),
    ...(cause.advice.summary ? [`  - Advice: ${markdownSentence(cause.advice)}`] : []),
  ];
}

function objectRow({ object, owners, finalizers, deletion, past }: Detail, { objects }: Aftermath): string[] {
  return [
    named(object),
    owners.map((owner) => `${named({ ...owner, namespace: undefined })} (${owner.state})`).join(', '),
    finalizers.map(({ name, verdict }) => markdownCode(name) + (past ? '' : ` (${verdict})`)).join(', '),
    deletion ? `${deletion.state} since ${moment(deletion.since)}` : 'present',
    objects.find((fate) => fate.object.uid === object.uid)?.state ?? 'unknown',
  ];
}

function actionRow(entry: AuditEntry): string[] {
  const { startedAt, user, object, description, judgement, outcome, message } = entry;
  return [
    moment(startedAt),
    markdownText(user),
    markdownSentence(description) + (object.namespace ? ` in ${markdownText(object.namespace)}` : ''),
    judgement?.verdict ?? '',
    markdownText([outcome ?? 'not recorded', ...(message ? [message] : [])].join(': ')),
  ];
}

/** Text from the cluster or from a user is escaped, so it renders as it was written. */
export function postmortemOf(incident: Incident, aftermath: Aftermath): string {
  const { scene, notes } = incident;
  const focus = focusOf(scene);
  const deletion = focus?.deletion;
  const causes = deletion?.causes ?? focus?.findings.flatMap((finding) => finding.causes) ?? [];
  const state = `- **At export:** ${AFTERMATH_LABELS[aftermath.state]}. ${markdownText(aftermath.message)}`;
  const noteLines = notes.trim() === '' ? [] : notes.trim().split(/\r\n?|\n/);
  const blocks = [
    `# ${markdownText(incident.title)}`,
    [...factLines(incident), state].join('\n'),
    ...section(
      'Notes',
      noteLines.map((line) => (line.trim() ? `${markdownText(line)}  ` : '')),
    ),
    ...section('What it waited for', deletion ? [markdownSentence(deletion.story)] : []),
    ...section('Causes', causes.flatMap(causeLines)),
    ...section(
      'Findings',
      scene.findings.map(
        (finding) => `- **${finding.severity}** ${finding.type}: ${markdownSentence(finding)}`,
      ),
    ),
    ...section(
      'Objects',
      table(
        ['Object', 'Owners', 'Finalizers', incident.past ? 'At that moment' : 'At capture', 'At export'],
        scene.details.map((detail) => objectRow(detail, aftermath)),
      ),
    ),
    ...section(
      'Timeline',
      table(
        ['Time', 'Event'],
        (focus?.timeline ?? []).map((event) => [moment(event.at), markdownSentence(event)]),
      ),
    ),
    ...runsAmong(aftermath.actions).flatMap(({ title, steps }) =>
      section(
        `Runbook: ${markdownSentence(title)}`,
        table(
          ['Step', 'What', 'Writes'],
          steps.map((one) => [String(one.step), markdownSentence(one.title), tallyOf(one)]),
        ),
      ),
    ),
    ...section('Actions since', [
      ...table(
        ['Time', 'User', 'Action', 'Verdict', 'Outcome'],
        aftermath.actions.toReversed().map(actionRow),
      ),
      ...(aftermath.moreActions ? ['', 'These are the latest. The audit log has the rest.'] : []),
      ...(aftermath.withheldActions ? ['', WITHHELD_ACTIONS] : []),
    ]),
    ...section(
      'Not seen at capture',
      scene.coverage.gaps.map(({ groupKind, state }) => `- ${markdownCode(groupKind)}: ${state}`),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
