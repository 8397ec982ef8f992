import { keepPreviousData } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { Lock, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ObjectRow } from '@/components/browse/object-row';
import { call, useEndpoint } from '@/components/data/api';
import { toManagerMap, toNamespaceMap, useViewState, type ViewPatch } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { KindMark } from '@/components/ui/kind-mark';
import { optionClass } from '@/components/ui/picker';
import type { ResponseOf } from '@/lib/model/api/endpoint';
import { type ListedObject, searchEndpoint } from '@/lib/model/api/views';
import { sortOf } from '@/lib/model/diagnosis/manager';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { messageOf } from '@/lib/model/errors/problem';
import { formatCount } from '@/lib/model/text/sentence';

type Matches = ResponseOf<typeof searchEndpoint>;

/** A Namespace opens as its map, and from a map so does what is in one. A deletion opens on what it waits for. */
function placeOf(
  { object: { uid, kind, name, namespace }, terminating }: ListedObject,
  isOnMap: boolean,
): ViewPatch {
  if (terminating) return { uid, page: undefined };
  if (kind === NAMESPACE) return toNamespaceMap(name);
  return isOnMap && namespace ? { ...toNamespaceMap(namespace), uid } : { uid, page: undefined };
}

/** Objects first, unless what was typed looks like a finalizer's name, or names a release better than any object. */
function choicesOf(
  { items, finalizers, managers, deleted = [], past }: Matches,
  typed: string,
  isOnMap: boolean,
): { key: string; to: ViewPatch; row: ReactNode }[] {
  const objects = items.map((item) => ({
    key: item.object.uid,
    to: placeOf(item, isOnMap),
    row: <ObjectRow {...item} />,
  }));
  const gone = deleted.map(({ object, goneAt = '' }) => ({
    key: object.uid,
    to: { gone: object.uid, ns: undefined },
    row: (
      <ObjectRow object={object} terminating={false}>
        <Badge>
          deleted <Age since={goneAt} /> ago
        </Badge>
      </ObjectRow>
    ),
  }));
  // The page of a finalizer is of the present.
  const names = (past ? [] : finalizers).map((finalizer) => ({
    key: finalizer,
    to: { uid: undefined, page: 'finalizers', finalizer, ns: undefined },
    row: (
      <>
        <KindMark kind="" small>
          <Lock className="size-3" />
        </KindMark>
        <span className="min-w-0">
          <code>{finalizer}</code> <span className="block text-sm text-body">Finalizer</span>
        </span>
      </>
    ),
  }));
  const groups = managers.map((manager) => ({
    key: manager.id,
    to: toManagerMap(manager),
    row: (
      <>
        <KindMark kind={manager.noun} small />
        <span className="min-w-0 wrap-anywhere">
          <span className="font-medium">{manager.name}</span>{' '}
          <span className="block text-sm text-body">
            {sortOf(manager)}
            {manager.namespace && ` in ${manager.namespace}`}
          </span>
        </span>
      </>
    ),
  }));
  const isNamed = managers[0]?.name === typed && items[0]?.object.name !== typed;
  const found = objects.toSpliced(isNamed ? 0 : 1, 0, ...groups);
  return /\..*\//.test(typed) ? [...names, ...found, ...gone] : [...found, ...gone, ...names];
}

/** It searches the whole cluster, whatever namespace is chosen. */
export function SearchResults({ label, onDone }: { label: string; onDone: () => void }): ReactNode {
  const { cluster, at } = useWorkspace();
  const { state, go } = useViewState();
  const isOnMap = state.page === 'map';
  const [typed, setTyped] = useState('');
  const [pointedAt, setPointedAt] = useState('');
  const q = typed.trim();
  const input = { params: { name: cluster }, query: { q, at } };
  const search = useEndpoint(searchEndpoint, input, {
    enabled: q !== '',
    placeholderData: keepPreviousData,
    refreshOn: at ? [] : ['objects'],
  });
  const matches = q === '' ? undefined : search.data;
  const choices = matches ? choicesOf(matches, q, isOnMap) : [];
  const isBehind = q !== '' && (search.isPlaceholderData || search.isPending);

  const open = (to: ViewPatch | undefined): void => {
    if (!to) return;
    onDone();
    go(to);
  };
  /** Enter can come before the answer to the last letter, and must not open a match for fewer letters. */
  const openBestMatch = (): void => {
    call(searchEndpoint, input).then(
      (latest) => open(choicesOf(latest, q, isOnMap)[0]?.to),
      () => search.refetch(),
    );
  };

  let hint: string | undefined;
  if (q === '')
    hint =
      'Type part of a name, and narrow it by a kind, a namespace or a label, as in “deploy/web” or “pod app=web”. A UID works too.';
  else if (search.error) hint = `The search failed. ${messageOf(search.error)}`;
  else if (!matches) hint = 'Searching…';
  else if (choices.length === 0) hint = 'Nothing in sight matches. Try fewer words.';
  else if (matches.total > matches.items.length) {
    hint = `The best ${matches.items.length} of ${formatCount(matches.total)}. Add a kind or a namespace to narrow it.`;
  }

  return (
    <Command
      label={label}
      shouldFilter={false}
      vimBindings={false}
      value={(choices.find(({ key }) => key === pointedAt && !isBehind) ?? choices[0])?.key ?? ''}
      onValueChange={(key) => setPointedAt(isBehind ? '' : key)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || !isBehind) return;
        event.preventDefault();
        openBestMatch();
      }}
      className="flex min-h-0 flex-col"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 text-muted" />
        <Command.Input
          value={typed}
          onValueChange={(text) => {
            setTyped(text);
            setPointedAt('');
          }}
          maxLength={600}
          placeholder={label}
          className="h-12 min-w-0 flex-1 text-lg outline-none placeholder:text-muted"
        />
      </div>
      <Command.List
        label="Matches"
        className={choices.length > 0 ? 'max-h-[440px] overflow-y-auto p-1.5' : undefined}
      >
        {choices.map(({ key, to, row }) => (
          <Command.Item key={key} value={key} className={optionClass} onSelect={() => open(to)}>
            {row}
          </Command.Item>
        ))}
      </Command.List>
      <p role="status" className="bg-panel px-4 py-2.5 text-sm text-muted empty:hidden">
        {hint}
      </p>
    </Command>
  );
}
