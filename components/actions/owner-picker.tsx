'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { Badge } from '@/components/ui/badge';
import { Input } from '@/components/ui/input';
import { SentenceText } from '@/components/ui/sentence-text';
import { searchEndpoint } from '@/lib/model/api/views';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Ref } from '@/lib/model/objects/ref';
import type { Sentence } from '@/lib/model/text/sentence';

const SEARCHED = 100;
const SHOWN = 20;

interface Candidate {
  owner: Ref;
  /** Why it is suggested. */
  reason?: Sentence;
  terminating?: boolean;
}

interface OwnerPickerProps {
  detail: Detail;
  chosen: Ref | undefined;
  onChoose: (owner: Ref) => void;
}

export function OwnerPicker({ detail, chosen, onChoose }: OwnerPickerProps): ReactNode {
  const { object, likelyOwners } = detail;
  const [text, setText] = useState('');
  const q = text.trim();
  const search = useEndpoint(
    searchEndpoint,
    { params: { name: useWorkspace().cluster }, query: { q, limit: SEARCHED } },
    { enabled: q !== '', placeholderData: keepPreviousData },
  );
  // The best matches may all be in other namespaces, which cannot own it.
  const nearby = useEndpoint(
    searchEndpoint,
    { params: { name: useWorkspace().cluster }, query: { q, namespace: object.namespace, limit: SHOWN } },
    { enabled: q !== '' && object.namespace !== undefined, placeholderData: keepPreviousData },
  );
  const found = [
    ...(nearby.data?.items ?? []).filter((item) => item.object.namespace !== undefined),
    ...(search.data?.items ?? []).filter((item) => item.object.namespace === undefined),
  ];
  const candidates: Candidate[] = (
    q === ''
      ? likelyOwners.map((reason) => ({ owner: reason.owner, reason }))
      : found.map(({ object: owner, terminating }) => ({ owner, terminating }))
  ).filter(({ owner }) => owner.uid !== object.uid && !owner.hidden);
  const isListed = !chosen || candidates.slice(0, SHOWN).some(({ owner }) => owner.uid === chosen.uid);
  const rows = [...(isListed ? [] : [{ owner: chosen }]), ...candidates.slice(0, SHOWN)];
  const scope = object.namespace ? `in ${object.namespace}, or cluster-scoped` : 'that is cluster-scoped';

  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="sr-only">New owner</legend>
      <Input
        type="search"
        aria-label="Search for an owner"
        placeholder="Search for an owner by name or kind"
        className="w-full"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {rows.length > 0 && (
        <div className="max-h-44 divide-y overflow-y-auto rounded-lg border">
          {rows.map(({ owner, reason, terminating }: Candidate) => (
            <label
              key={owner.uid}
              className="flex cursor-pointer items-start gap-2 px-3 py-1.5 hover:bg-hover has-checked:bg-soft"
            >
              <input
                type="radio"
                name="owner"
                className="mt-[3px] accent-ink"
                checked={owner.uid === chosen?.uid}
                onChange={() => onChoose(owner)}
              />
              <span className="min-w-0 flex-1 wrap-anywhere">
                {owner.kind} <b className="font-semibold">{owner.name}</b>
                {reason && (
                  <span className="block text-sm text-body">
                    <SentenceText sentence={reason} plain />
                  </span>
                )}
              </span>
              {reason && <Badge>suggested</Badge>}
              {terminating && <Badge tone="warn">terminating</Badge>}
            </label>
          ))}
        </div>
      )}
      {candidates.length === 0 && !search.isFetching && (
        <p role="status" className="text-muted">
          {search.error?.message ??
            (q === '' ? `Nothing suggests an owner. Search for one ${scope}.` : `No match ${scope}.`)}
        </p>
      )}
    </fieldset>
  );
}
