import { lazy, type ReactNode, Suspense } from 'react';

const YamlText = lazy(() => import('./yaml-text'));

/** A manifest with highlighting, and a button that copies it. */
export function Yaml({ manifest }: { manifest: object }): ReactNode {
  return (
    <Suspense>
      <YamlText manifest={manifest} />
    </Suspense>
  );
}
