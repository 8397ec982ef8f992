'use client';

import { type ReactNode, useState } from 'react';
import type { Action } from '@/lib/model/actions/action';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { ActionDialog } from './action-dialog';
import { OwnerPicker } from './owner-picker';

interface OptionProps {
  name: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

function Option({ name, checked, onChange, children }: OptionProps): ReactNode {
  return (
    <label className="flex cursor-pointer items-start gap-2">
      <input
        type="checkbox"
        className="mt-[3px] accent-ink"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span className="min-w-0 wrap-anywhere">
        <span className="font-medium">{name}</span>{' '}
        <span className="block text-sm text-body">{children}</span>
      </span>
    </label>
  );
}

export function AdoptDialog({ detail }: { detail: Detail }): ReactNode {
  const { object, owners, likelyOwners } = detail;
  const suggested = likelyOwners.find(({ owner }) => !owner.hidden)?.owner;
  const invalid = owners.find(({ state, hidden }) => state !== 'valid' && state !== 'unknown' && !hidden);
  const [owner, setOwner] = useState(suggested);
  // A suggested owner is the workload that made the object, and those set both flags.
  const [controller, setController] = useState(suggested !== undefined);
  const [blockOwnerDeletion, setBlockOwnerDeletion] = useState(suggested !== undefined);
  const [replaces, setReplaces] = useState(invalid?.uid);
  const action: Action | undefined = owner && {
    type: 'adopt',
    uids: [object.uid],
    ownerUid: owner.uid,
    controller,
    blockOwnerDeletion,
    replaces,
  };
  return (
    <ActionDialog type="adopt" action={action} title={`Give ${object.kind} ${object.name} an owner`}>
      <OwnerPicker detail={detail} chosen={owner} onChoose={setOwner} />
      <div className="space-y-2 border-b pb-3">
        <Option name="As its controller" checked={controller} onChange={setController}>
          The owner’s controller manages it and is told when it changes. There can be only one.
        </Option>
        <Option
          name="Block the owner’s deletion"
          checked={blockOwnerDeletion}
          onChange={setBlockOwnerDeletion}
        >
          An owner that is deleted in the foreground waits until this has gone. Other deletions never wait.
        </Option>
        {invalid && (
          <Option
            name="Replace the invalid reference"
            checked={replaces !== undefined}
            onChange={(on) => setReplaces(on ? invalid.uid : undefined)}
          >
            The reference to {invalid.kind} {invalid.name} is dropped in the same write.
          </Option>
        )}
      </div>
    </ActionDialog>
  );
}
