import type { ReactNode } from 'react';
import { isProblem } from '@/lib/model/errors/problem';
import { Button } from './button';
import { Notice } from './notice';
import { SignInLink } from './sign-in-link';
import { Spinner } from './spinner';

interface PendingProps {
  query: { error: Error | null; refetch: () => unknown };
  /** "the finalizers". */
  what: string;
}

/** Stands in for an answer that has not come: it is on its way, or it failed and can be asked for again. */
export function Pending({ query, what }: PendingProps): ReactNode {
  return (
    <div className="p-4">
      {query.error ? (
        <Notice tone="bad" className="space-y-2">
          <p>
            Could not load {what}. {query.error.message}
          </p>
          {isProblem(query.error) && query.error.status === 401 ? (
            <SignInLink />
          ) : (
            <Button size="small" onClick={() => query.refetch()}>
              Try again
            </Button>
          )}
        </Notice>
      ) : (
        <Spinner>Loading {what}…</Spinner>
      )}
    </div>
  );
}
