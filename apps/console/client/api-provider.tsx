'use client';

import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createTRPCClient, httpLink } from '@trpc/client';
import { type ReactNode, useState } from 'react';
import type { AppRouter } from '../server/router';
import { signInPath } from '../sign-in/destination';
import { statusOf, TRPCProvider } from './api';

const RETRIES = 2;

function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({
      onError: (error) => {
        if (statusOf(error) === 401)
          location.replace(signInPath(location.pathname + location.search));
      },
    }),
    // A service on loopback answers even when the browser believes itself offline. And a vote must
    // fail at once, and never wait in a queue to be sent when nobody is looking.
    defaultOptions: {
      queries: {
        networkMode: 'always',
        refetchOnWindowFocus: false,
        retry: (failures, error) => failures < RETRIES && (statusOf(error) ?? 500) >= 500,
      },
      mutations: { networkMode: 'always' },
    },
  });
}

export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  const [trpcClient] = useState(() =>
    createTRPCClient<AppRouter>({ links: [httpLink({ url: '/api/trpc' })] }),
  );
  return (
    <QueryClientProvider client={queryClient}>
      <TRPCProvider trpcClient={trpcClient} queryClient={queryClient}>
        {children}
      </TRPCProvider>
    </QueryClientProvider>
  );
}
