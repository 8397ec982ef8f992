'use client';

import { clsx } from 'clsx';
import { type ReactNode, use } from 'react';
import { WorkspaceContext } from '@/components/data/workspace-context';
import type { Ref } from '@/lib/model/objects/ref';
import { ViewLink } from './view-link';

interface ObjectLinkProps {
  object: Ref;
  className?: string;
  children?: ReactNode;
}

export function qualifiedName({ namespace, name }: Ref): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** "Kind **name**", which opens the object if this screen can show it. */
export function ObjectLink({ object, className, children }: ObjectLinkProps): ReactNode {
  const workspace = use(WorkspaceContext);
  if (object.hidden) return <i className={className}>{children ?? 'an object that you may not see'}</i>;
  const content = children ?? (
    <>
      {object.kind} <b className="font-semibold">{object.name}</b>
    </>
  );
  if (!workspace?.canOpen(object.uid) || object.uid === workspace.uid) {
    return <span className={clsx('wrap-anywhere', className)}>{content}</span>;
  }
  return (
    <ViewLink
      to={{ uid: object.uid }}
      title={`${object.kind} ${qualifiedName(object)}`}
      className={clsx(
        'wrap-anywhere underline-offset-3 hover:underline *:underline *:decoration-edge hover:*:no-underline',
        children !== undefined && 'underline decoration-edge hover:decoration-current',
        className,
      )}
    >
      {content}
    </ViewLink>
  );
}
