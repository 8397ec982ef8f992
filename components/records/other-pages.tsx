import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';

const PAGES = { '/fleet': 'Fleet', '/incidents': 'Incidents', '/audit': 'Audit log', '/': 'Live view' };

export function OtherPages({ current }: { current: keyof typeof PAGES }): ReactNode {
  return (
    <nav aria-label="Other pages" className="flex flex-wrap gap-2">
      {Object.entries(PAGES)
        .filter(([href]) => href !== current)
        .map(([href, name]) => (
          <a key={href} href={href} className={buttonClass()}>
            {name}
          </a>
        ))}
    </nav>
  );
}
