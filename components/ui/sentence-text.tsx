import { Fragment, type ReactNode } from 'react';
import type { Part, Sentence } from '@/lib/model/text/sentence';
import { Code } from './code';
import { ObjectLink } from './object-link';

function render({ text, style, ref }: Part, linked: boolean): ReactNode {
  if (style === 'code') return <Code text={text} />;
  if (style === 'quote') return <span className="text-body">{text}</span>;
  if (style !== 'name' || !ref || !linked) return text;
  return <ObjectLink object={ref}>{text === `${ref.kind} ${ref.name}` ? undefined : text}</ObjectLink>;
}

/** Names become links, unless the sentence is `plain` because it stands inside one. */
export function SentenceText({ sentence, plain }: { sentence: Sentence; plain?: boolean }): ReactNode {
  return (
    <span className="wrap-anywhere">
      {sentence.parts.map((part, index) => (
        <Fragment key={index}>{render(part, !plain)}</Fragment>
      ))}
    </span>
  );
}
