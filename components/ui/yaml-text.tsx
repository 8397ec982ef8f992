import { Copy } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { parseDocument, stringify, visit } from 'yaml';
import { CopyButton } from '@/components/ui/copy-button';

function colourOf(role: unknown, value: unknown): string {
  if (role === 'key') return 'text-accent';
  return typeof value === 'string' ? 'text-ink' : 'text-good';
}

/** The parser says where each key and value is, so no text from the cluster can pass for anything else. */
function highlighted(text: string): ReactNode[] {
  const pieces: ReactNode[] = [];
  let done = 0;
  visit(parseDocument(text, { uniqueKeys: false }), {
    Scalar(role, { range, value }) {
      if (!range) return;
      const [start, end] = range;
      pieces.push(
        text.slice(done, start),
        <span key={start} className={colourOf(role, value)}>
          {text.slice(start, end)}
        </span>,
      );
      done = end;
    },
  });
  return [...pieces, text.slice(done)];
}

/** The default export, since it is loaded with its parser only when a manifest is shown. */
export default function YamlText({ manifest }: { manifest: object }): ReactNode {
  // As YAML 1.1, which kubectl reads: there an unquoted `on` or `no` is no string.
  const text = useMemo(
    () => stringify(manifest, { lineWidth: 0, indentSeq: false, version: '1.1' }),
    [manifest],
  );
  const pieces = useMemo(() => highlighted(text), [text]);
  return (
    <div className="relative">
      <CopyButton text={text} size="small" className="absolute top-2 right-2">
        <Copy /> Copy
      </CopyButton>
      <pre
        role="region"
        aria-label="Manifest"
        tabIndex={0}
        className="overflow-x-auto rounded-lg border bg-panel p-3 font-mono text-xs text-muted"
      >
        {pieces}
      </pre>
    </div>
  );
}
