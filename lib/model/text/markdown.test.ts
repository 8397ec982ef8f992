import * as fc from 'fast-check';
import { Lexer, type Token, walkTokens } from 'marked';
import { expect, test } from 'vitest';
import { markdownCode, markdownSentence, markdownText } from './markdown';
import { code, sentenceOf } from './sentence';

const PIECES = [
  ...'\\`*_[]()<>#|~&$@:!-+=. a1\n',
  '    ',
  '---',
  '1. ',
  '&amp;',
  '<b>',
  'https://example.com',
  'www.example.com',
  'a@example.com',
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''));
const tidy = (text: string) => text.replace(/\s+/g, ' ').trim();

/** What a GitHub-flavoured parser makes of it: the text, and any markup beyond the expected frame. */
function rendered(markdown: string, frame: string[]) {
  const leaves: string[] = [];
  const markup: string[] = [];
  walkTokens(Lexer.lex(markdown), (token: Token) => {
    if (['text', 'escape', 'codespan'].includes(token.type)) {
      if (!('tokens' in token)) leaves.push((token as { text: string }).text);
    } else if (![...frame, 'space'].includes(token.type)) markup.push(token.type);
  });
  return { text: tidy(leaves.join('')), markup };
}

test.each([
  ['a paragraph', (text: string) => text, 'paragraph'],
  ['a heading', (text: string) => `# ${text}`, 'heading'],
  ['a list item', (text: string) => `- ${text}`, 'list list_item'],
  ['a table cell', (text: string) => `| ${text} |\n| --- |`, 'table'],
])('text and identifiers stay what they are in %s', async (_, frameOf, frame) => {
  await fc.assert(
    fc.property(hostile, fc.constantFrom(markdownText, markdownCode), (text, write) => {
      fc.pre(tidy(text) !== '');
      expect(rendered(frameOf(write(text)), frame.split(' '))).toEqual({ text: tidy(text), markup: [] });
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('markup that is split between the parts of a sentence stays text', () => {
  const sentence = sentenceOf([
    { text: 'See https:' },
    { text: '//example.com for ', style: 'name' },
    code('a.io/b'),
  ]);
  expect(markdownSentence(sentence)).toBe('See https\\://example.com for `a.io/b`');
});
