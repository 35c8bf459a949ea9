import type { Metadata, Viewport } from 'next';
import type { ReactNode } from 'react';
import { ApiProvider } from '../client/api-provider';
import '@fontsource-variable/inter/wght.css';
import './theme.css';

// Every page carries a fresh nonce, so none can be rendered at build time.
export const dynamic = 'force-dynamic';

export const metadata: Metadata = { robots: { index: false } };

export const viewport: Viewport = { colorScheme: 'light dark' };

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        <ApiProvider>{children}</ApiProvider>
      </body>
    </html>
  );
}
