import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import { useWorkspace, type Workspace } from '@/components/data/workspace-context';
import { Modal } from '@/components/ui/dialog';
import { SearchResults } from './search-results';

function labelOf({ at, hasHistory }: Workspace): string {
  if (at) return 'Find any object of that moment';
  return `Find any object, finalizer or label${hasHistory ? ', deleted ones too' : ''}`;
}

function useShortcutName(): string {
  return useSyncExternalStore(
    () => () => undefined,
    () => (/Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘K' : 'Ctrl K'),
    () => '',
  );
}

export function SearchBox(): ReactNode {
  const [open, setOpen] = useState(false);
  const label = labelOf(useWorkspace());
  const shortcut = useShortcutName();
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (!(event.metaKey || event.ctrlKey) || event.key.toLowerCase() !== 'k') return;
      event.preventDefault();
      setOpen((wasOpen) => !wasOpen);
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <>
      <button
        type="button"
        aria-label={label}
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="flex h-8 max-w-[440px] min-w-9 flex-1 items-center gap-2 rounded-lg border border-edge px-2.5 text-left text-muted hover:bg-hover"
      >
        <Search className="size-3.5 shrink-0" />
        <span className="flex-1 truncate">{label}</span>
        <kbd className="font-sans text-sm whitespace-nowrap max-xl:hidden">{shortcut}</kbd>
      </button>
      <Modal open={open} onOpenChange={setOpen} title={label} wide>
        <SearchResults label={label} onDone={() => setOpen(false)} />
      </Modal>
    </>
  );
}
