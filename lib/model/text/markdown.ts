import { INVISIBLE } from './invisible';
import type { Part, Sentence } from './sentence';

/** One line that renders as exactly this text, in a table too: no markup, HTML, link, emoji or formula. */
export function markdownText(text: string): string {
  return text
    .replace(INVISIBLE, ' ')
    .replace(/[\\`*_[\]<>#|~&$@]|:(?=\S)|(?<=www)\./gi, '\\$&')
    .replace(/^(\s*\d+)([.)])/, '$1\\$2')
    .replace(/^(\s*)([-+=])/, '$1\\$2')
    .replace(/^ +/, (spaces) => (spaces.length > 1 ? '\u00a0'.repeat(spaces.length) : spaces));
}

/** Nothing can be escaped inside a code span, so an identifier that would end it, or its table cell, is plain text. */
export function markdownCode(text: string): string {
  return /^[\w./:@=+-]+$/.test(text) ? `\`${text}\`` : markdownText(text);
}

export function markdownSentence({ parts }: Sentence): string {
  // Neighbours are escaped as one, since markup could be split between them.
  const runs: Part[] = [];
  for (const { text, style } of parts) {
    const last = runs.at(-1);
    if (last && (last.style === 'code') === (style === 'code')) last.text += text;
    else runs.push({ text, style });
  }
  return runs.map(({ text, style }) => (style === 'code' ? markdownCode(text) : markdownText(text))).join('');
}
