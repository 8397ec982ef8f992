import type { ReactNode } from 'react';
import { Age } from '@/components/ui/age';
import { SentenceText } from '@/components/ui/sentence-text';
import type { Judgement } from '@/lib/model/controllers/verdict';

/** What a verdict rests on, and what the catalogue knows of the finalizer. */
export function EvidenceList({
  judgement: { evidence, known },
}: {
  judgement: Pick<Judgement, 'evidence' | 'known'>;
}): ReactNode {
  return (
    <ul aria-label="Evidence" className="list-disc space-y-0.5 pl-4 marker:text-muted">
      {evidence.map((item, index) => (
        <li key={index}>
          <SentenceText sentence={item} />{' '}
          {item.at && (
            <span className="whitespace-nowrap text-muted">
              <Age since={item.at} /> ago
            </span>
          )}
        </li>
      ))}
      {known?.cleansUp && (
        <li className="text-body">
          What it is for ({known.project}): {known.cleansUp.replace(/\.?$/, '.')}
        </li>
      )}
    </ul>
  );
}
