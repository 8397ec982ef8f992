'use client';

import { FileClock, FileUp, LogOut, Menu, Network, ScrollText, Server, SunMoon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { chooseDump } from '@/components/dump/dump-drop';
import { Button } from '@/components/ui/button';
import { Popover } from '@/components/ui/popover';
import { sessionEndpoint, SIGN_OUT_PATH } from '@/lib/model/api/session';
import { toggleTheme } from '@/components/ui/theme';

const ITEM =
  'flex w-full items-center gap-2.5 rounded-md px-2.5 py-1.5 hover:bg-hover [&>svg]:size-4 [&>svg]:text-muted';

const PAGES = [
  { href: '/', label: 'Live view', Icon: Network },
  { href: '/fleet', label: 'Fleet', Icon: Server },
  { href: '/incidents', label: 'Incidents', Icon: FileClock },
  { href: '/audit', label: 'Audit log', Icon: ScrollText },
];

export function MainMenu(): ReactNode {
  const { data: session } = useEndpoint(sessionEndpoint, {}, { staleTime: Infinity });
  const user = session?.user;
  return (
    <Popover
      label="Menu"
      align="end"
      className="w-60 divide-y *:p-1.5"
      trigger={
        <Button
          variant="quiet"
          size="icon"
          aria-label={user ? `Menu, signed in as ${user}` : 'Menu'}
          title={user}
        >
          {user ? (
            <span className="grid size-7 place-items-center rounded-full bg-soft font-semibold uppercase">
              {user.replace(/^.*:/, '').charAt(0)}
            </span>
          ) : (
            <Menu className="size-4!" />
          )}
        </Button>
      }
    >
      {user && (
        <div>
          <p className="px-2.5 py-1 wrap-anywhere">
            <span className="block text-sm text-muted">Signed in as</span>{' '}
            <b className="font-semibold">{user}</b>
          </p>
          {session.auth === 'oidc' && (
            <form method="post" action={SIGN_OUT_PATH}>
              <button className={ITEM}>
                <LogOut /> Sign out
              </button>
            </form>
          )}
        </div>
      )}
      <nav aria-label="Pages">
        {PAGES.map(({ href, label, Icon }) => (
          <Link key={href} href={href} prefetch={false} className={ITEM}>
            <Icon /> {label}
          </Link>
        ))}
      </nav>
      <div>
        <button type="button" className={ITEM} onClick={chooseDump}>
          <FileUp /> Open a dump…
        </button>
        <button type="button" className={ITEM} onClick={toggleTheme}>
          <SunMoon /> Switch light and dark
        </button>
        {session && <p className="px-2.5 py-1 text-sm text-muted">Ownerscope {session.version}</p>}
      </div>
    </Popover>
  );
}
