import { Fragment, type ReactNode } from 'react';

/** An identifier, which breaks after a slash rather than in the middle of a word. */
export function Code({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <code className={className}>
      {text.split('/').map((piece, index) => (
        <Fragment key={index}>
          {index > 0 && (
            <>
              /<wbr />
            </>
          )}
          {piece}
        </Fragment>
      ))}
    </code>
  );
}
