import type { ReactNode } from 'react';
import { PoliciesPage } from '../../../../admin/policies/policies-page';

export default function Page(): ReactNode {
  return <PoliciesPage />;
}
