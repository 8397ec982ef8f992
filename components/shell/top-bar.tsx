'use client';

import { CircleDot } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { DumpDrop } from '@/components/dump/dump-drop';
import { MainMenu } from './main-menu';

interface TopBarProps {
  /** Where the name leads. */
  home?: string;
  /** Stands at the right, before the menu. */
  end?: ReactNode;
  children?: ReactNode;
}

export function TopBar({ home = '/', end, children }: TopBarProps): ReactNode {
  return (
    <header className="flex min-h-[52px] shrink-0 items-center gap-2 border-b px-3 py-2 max-lg:flex-wrap xl:gap-3 xl:px-4">
      <Link href={home} prefetch={false} className="flex items-center gap-1.5 text-lg font-bold">
        <CircleDot className="size-4 stroke-[2.5]" />
        Ownerscope
      </Link>
      {children && (
        <div className="flex min-w-0 flex-1 items-center gap-2 max-lg:order-last max-lg:basis-full xl:gap-3">
          {children}
        </div>
      )}
      <div className="ml-auto flex items-center gap-2 xl:gap-3">
        {end}
        <MainMenu />
      </div>
      <DumpDrop />
    </header>
  );
}
