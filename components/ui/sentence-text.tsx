import { Fragment, type ReactNode } from 'react';
import type { Part, Sentence } from '@/lib/model/text/sentence';
import { Code } from './code';
import { ObjectLink } from './object-link';

/** `bold` still sets names apart. */
type Plain = boolean | 'bold';

function render({ text, style, ref }: Part, plain: Plain | undefined): ReactNode {
  if (style === 'code') return <Code text={text} />;
  if (style === 'quote') return <span className="text-body">{text}</span>;
  if (style !== 'name' || !ref || plain === true) return text;
  if (plain === 'bold')
    return (
      <>
        {ref.kind} <b className="font-semibold">{ref.name}</b>
      </>
    );
  return <ObjectLink object={ref}>{text === `${ref.kind} ${ref.name}` ? undefined : text}</ObjectLink>;
}

/** Names become links, unless the sentence is `plain` because it stands inside one. */
export function SentenceText({
  sentence,
  plain,
}: {
  sentence: Pick<Sentence, 'parts'>;
  plain?: Plain;
}): ReactNode {
  return (
    <span className="wrap-anywhere">
      {sentence.parts.map((part, index) => (
        <Fragment key={index}>{render(part, plain)}</Fragment>
      ))}
    </span>
  );
}
