'use client';

import type { ComponentProps, ReactNode } from 'react';
import { Button } from './button';
import { toast } from './toast';

/** False where the browser has no clipboard for this page, as over plain HTTP. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function CopyButton({ text, ...props }: { text: string } & ComponentProps<typeof Button>): ReactNode {
  const copy = async (): Promise<void> => {
    if (await copyText(text)) toast('Copied');
    else prompt('The browser does not let this page use the clipboard. Copy it from here:', text);
  };
  return <Button onClick={() => void copy()} {...props} />;
}
