import '@fontsource-variable/inter';
import './globals.css';
import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { QueryProvider } from '@/components/data/query-provider';
import { THEME_COOKIE } from '@/components/ui/theme';
import { Toasts } from '@/components/ui/toast';

export const metadata: Metadata = {
  title: { default: 'Ownerscope', template: '%s · Ownerscope' },
  description: 'What a Kubernetes deletion is waiting for, and what happens if you step in',
  icons: '/icon.svg',
};

/** The theme comes from a cookie, so the first paint is right without an inline script. */
export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = (await cookies()).get(THEME_COOKIE)?.value;
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <QueryProvider>{children}</QueryProvider>
        <Toasts />
      </body>
    </html>
  );
}
