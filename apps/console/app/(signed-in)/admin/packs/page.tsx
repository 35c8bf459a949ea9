import type { ReactNode } from 'react';
import { PacksPage } from '../../../../admin/packs/packs-page';

export default function Page(): ReactNode {
  return <PacksPage />;
}
