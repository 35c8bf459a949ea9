import type { ReactNode } from 'react';
import { CatalogPage } from '../../../catalog/catalog-page';

export default function Page(): ReactNode {
  return <CatalogPage />;
}
