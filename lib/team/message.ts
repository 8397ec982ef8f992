// https://docs.slack.dev/messaging/formatting-message-text. Mattermost takes the same JSON, but always reads Markdown
// and @mentions, so both are defused too.
import { severitySchema } from '@/lib/model/diagnosis/finding';
import type { Notice } from '@/lib/model/history/sighting';
import type { Ref } from '@/lib/model/objects/ref';
import { INVISIBLE } from '@/lib/model/text/invisible';
import { formatCount, type Sentence } from '@/lib/model/text/sentence';

export const MAX_LINES = 10;
const MAX_PART_LENGTH = 100;
const ZERO_WIDTH_SPACE = '\u200b';
const ENTITIES: Partial<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** In the order in which they are told. */
const EVENTS: Record<Notice['event'], string> = {
  new: 'new',
  worse: 'accepted but now worse',
  expired: 'no longer accepted',
  found: 'already there',
  resolved: 'resolved',
};

export function commonNamespaceOf([first, ...others]: readonly Ref[]): string | undefined {
  return others.every(({ namespace }) => namespace === first?.namespace) ? first?.namespace : undefined;
}

function inert(text: string): string {
  const characters = Array.from(text.toWellFormed());
  return (
    characters.length > MAX_PART_LENGTH
      ? `${characters.slice(0, MAX_PART_LENGTH).join('')}…`
      : characters.join('')
  )
    .replace(INVISIBLE, ' ')
    .replaceAll('`', "'")
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? '')
    .replace(/[@#]|:(?=\/\/)|\](?=\()|www(?=\.)/gi, `$&${ZERO_WIDTH_SPACE}`);
}

function quoted(text: string): string {
  return `\`${inert(text)}\``;
}

function spoken({ parts }: Sentence): string {
  return parts.map(({ text, style }) => (style ? quoted(text) : inert(text))).join('');
}

function lineOf({ event, severity, title, brief, namespace, url }: Notice): string {
  const state = event === 'resolved' ? EVENTS[event] : `${severity}, ${EVENTS[event]}`;
  const where = namespace === undefined ? '' : ` in ${quoted(namespace)}`;
  return `• ${spoken(title)}${where} (${state})${brief ? `: ${spoken(brief)}` : ''}. <${url}|Open>`;
}

/** One message for all that has happened on a cluster. `listUrl` leads to what has no line of its own. */
export function messageOf(cluster: string, notices: readonly Notice[], listUrl: string): object {
  const events = Object.keys(EVENTS);
  const ranked = notices.toSorted(
    (a, b) =>
      events.indexOf(a.event) - events.indexOf(b.event) ||
      severitySchema.options.indexOf(a.severity) - severitySchema.options.indexOf(b.severity),
  );
  const counts = [...Map.groupBy(ranked, ({ event }) => event)].map(
    ([event, alike]) => `${formatCount(alike.length)} ${EVENTS[event]}`,
  );
  const more = ranked.length - MAX_LINES;
  const lines = [
    `Findings on ${quoted(cluster)}: ${counts.join(', ')}`,
    ...ranked.slice(0, MAX_LINES).map(lineOf),
    ...(more > 0 ? [`And ${formatCount(more)} more. <${listUrl}|Open the list>`] : []),
  ];
  return { text: lines.join('\n'), parse: 'none', unfurl_links: false, unfurl_media: false };
}
