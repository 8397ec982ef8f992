import { useEffect, useEffectEvent, useState } from 'react';

function carriesFiles({ dataTransfer }: DragEvent): boolean {
  return dataTransfer?.types.includes('Files') ?? false;
}

/** Takes files that are dropped anywhere on the window, and tells whether some are being dragged over it. */
export function useFileDrop(onDrop: (transfer: DataTransfer) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const drop = useEffectEvent(onDrop);

  useEffect(() => {
    const listening = new AbortController();
    // Moving between elements enters one before it leaves the other.
    let depth = 0;
    const on = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', next: () => number): void => {
      const listener = (event: DragEvent): void => {
        if (!carriesFiles(event)) return;
        // Or else the browser would leave the page to show the file.
        event.preventDefault();
        depth = next();
        setIsOver(depth > 0);
        if (type === 'drop' && event.dataTransfer) drop(event.dataTransfer);
      };
      window.addEventListener(type, listener, { signal: listening.signal });
    };
    on('dragenter', () => depth + 1);
    on('dragover', () => depth);
    on('dragleave', () => Math.max(0, depth - 1));
    on('drop', () => 0);
    return () => listening.abort();
  }, []);

  return isOver;
}
