'use client';

import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Input, inputClass } from '@/components/ui/input';
import { ACTION_LABELS } from '@/components/ui/action-labels';
import { OUTCOMES } from './outcome-badge';
import { SearchField } from '@/components/ui/search-field';
import { useUrlFilter } from '@/components/data/use-url-filter';

/** Set from an entry, since nobody types a UID. */
const PICKED = { cluster: 'Cluster', namespace: 'Namespace', user: 'User', uid: 'Object', batch: 'Action' };

const TYPES = [
  ...Object.entries(ACTION_LABELS).map(([type, { verb }]) => [type, verb]),
  ['accept', 'Accept a finding'],
  ['withdraw', 'Withdraw an acceptance'],
];

function Choice({ name, label, options }: { name: string; label: string; options: string[][] }): ReactNode {
  const [filter, change] = useUrlFilter();
  return (
    <select
      aria-label={label}
      value={filter[name] ?? ''}
      onChange={(event) => change({ [name]: event.target.value })}
      className={inputClass}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** The URL holds an instant, and the field the reader's own day, which begins or ends at `time`. */
function Day({ name, label, time }: { name: string; label: string; time: string }): ReactNode {
  const [filter, change] = useUrlFilter();
  const chosen = filter[name];
  const pick = (day: string): void => {
    const instant = new Date(`${day}T${time}`);
    change({ [name]: Number.isNaN(instant.getTime()) ? undefined : instant.toISOString() });
  };
  return (
    <label className="flex items-center gap-1.5 text-muted">
      {label}
      <Input
        type="date"
        max="9999-12-31"
        defaultValue={chosen && new Date(chosen).toLocaleDateString('sv')}
        onChange={(event) => pick(event.target.value)}
      />
    </label>
  );
}

export function AuditFilters(): ReactNode {
  const [filter, change] = useUrlFilter();
  const picked = Object.entries(PICKED).filter(([name]) => filter[name]);
  return (
    <search className="space-y-2">
      <div className="flex flex-wrap items-center gap-2">
        <SearchField label="Search by object, finalizer or user" />
        <Choice name="type" label="Action" options={TYPES} />
        <Choice
          name="outcome"
          label="Outcome"
          options={Object.entries(OUTCOMES).map(([value, { label }]) => [value, label])}
        />
        <Day name="since" label="From" time="00:00:00" />
        <Day name="until" label="to" time="23:59:59.999" />
      </div>
      {picked.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {picked.map(([name, label]) => (
            <Button
              key={name}
              size="small"
              className="max-w-full"
              title="Remove this filter"
              onClick={() => change({ [name]: undefined })}
            >
              <span className="truncate">
                {label}: {filter[name]}
              </span>
              <X />
            </Button>
          ))}
        </div>
      )}
    </search>
  );
}
