'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';

function createClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The event stream says when to ask again, and a server on loopback answers with the network down.
      queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always', gcTime: 60_000 },
      mutations: { networkMode: 'always' },
    },
  });
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
