import type { ReactNode } from 'react';
import { WatchesPage } from '../../../watch/watches-page';

export default function Page(): ReactNode {
  return <WatchesPage />;
}
