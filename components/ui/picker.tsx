'use client';

import { Command } from 'cmdk';
import { Check, ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { MiddleCut } from './middle-cut';
import { Popover } from './popover';

const MAX_SHOWN = 200;

export const optionClass =
  'flex cursor-pointer items-center gap-2 rounded-md px-2 py-1.5 data-[selected=true]:bg-soft';

interface PickerProps {
  /** What is being chosen: "Cluster". */
  label: string;
  value: string;
  options: { value: string; text: string; note?: ReactNode }[];
  onOpen: () => void;
  onChange: (value: string) => void;
}

/** A choice among options that may be many, so it can be narrowed by typing. */
export function Picker({ label, value, options, onOpen, onChange }: PickerProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState('');
  const matches = options.filter(({ text }) => text.toLowerCase().includes(typed.trim().toLowerCase()));
  const current = options.find((option) => option.value === value)?.text ?? value;
  const toggle = (next: boolean): void => {
    if (next) onOpen();
    setOpen(next);
    setTyped('');
  };
  return (
    <Popover
      label={label}
      open={open}
      onOpenChange={toggle}
      className="w-80"
      trigger={
        <Button aria-label={`${label}: ${current}`} title={current} className="max-w-44 min-w-0 shrink! pr-2">
          <MiddleCut text={current} />
          <ChevronDown className="text-muted" />
        </Button>
      }
    >
      <Command label={label} shouldFilter={false} defaultValue={current}>
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          placeholder={`Find a ${label.toLowerCase()}`}
          className="h-10 w-full border-b px-3 outline-none placeholder:text-muted"
        />
        <Command.List className="max-h-80 overflow-y-auto p-1">
          {matches.slice(0, MAX_SHOWN).map((option) => (
            <Command.Item
              key={option.value}
              value={option.text}
              className={optionClass}
              onSelect={() => {
                toggle(false);
                onChange(option.value);
              }}
            >
              <Check
                className={option.value === value ? 'size-3.5 shrink-0' : 'invisible size-3.5 shrink-0'}
              />
              <MiddleCut text={option.text} className="flex-1" />
              <span className="shrink-0 text-sm text-body">{option.note}</span>
            </Command.Item>
          ))}
        </Command.List>
        {matches.length === 0 && <p className="px-3 pb-3 text-muted">None has that in its name.</p>}
        {matches.length > MAX_SHOWN && (
          <p className="border-t px-3 py-2 text-muted">Type to see the others.</p>
        )}
      </Command>
    </Popover>
  );
}
