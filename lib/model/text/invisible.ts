/** The marks that reorder the text after them on the screen. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/gu;

/** Those marks, line breaks and other controls. */
export const INVISIBLE = new RegExp(`[\\p{Cc}\\p{Zl}\\p{Zp}]|${REORDERING.source}`, 'gu');

function codeOf(character: string): string {
  return character.charCodeAt(0).toString(16).padStart(4, '0');
}

/** For a page, where controls are harmless, and a name should show that it has such a mark. */
export function withVisibleMarks(text: string): string {
  return text.replace(REORDERING, (mark) => `⟨U+${codeOf(mark).toUpperCase()}⟩`);
}

/** The same JSON, safe for a terminal. `JSON.stringify` escapes only the first 32 controls. */
export function inertJson(json: string): string {
  return json.replace(INVISIBLE, (character) => (character === '\n' ? character : `\\u${codeOf(character)}`));
}
