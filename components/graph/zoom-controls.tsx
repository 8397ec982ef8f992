import { Minus, Plus } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Button } from '@/components/ui/button';

const STEP = 1.25;
const KEYS: Partial<Record<string, number>> = { '+': STEP, '=': STEP, '-': 1 / STEP };

/** By how much a key zooms. With Ctrl or Cmd it is the browser's own. */
export function zoomFactorOf({ key, ctrlKey, metaKey }: KeyboardEvent): number | undefined {
  return ctrlKey || metaKey ? undefined : KEYS[key];
}

interface ZoomControlsProps {
  onZoom: (factor: number) => void;
  onFit: () => void;
  /** What Fit does. */
  title: string;
}

export function ZoomControls({ onZoom, onFit, title }: ZoomControlsProps): ReactNode {
  return (
    <>
      <Button size="icon" aria-label="Zoom out" onClick={() => onZoom(1 / STEP)}>
        <Minus />
      </Button>
      <Button size="icon" aria-label="Zoom in" onClick={() => onZoom(STEP)}>
        <Plus />
      </Button>
      <Button title={title} onClick={onFit}>
        Fit
      </Button>
    </>
  );
}
