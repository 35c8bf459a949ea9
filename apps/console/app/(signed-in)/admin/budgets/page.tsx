import type { ReactNode } from 'react';
import { BudgetsPage } from '../../../../admin/budgets/budgets-page';

export default function Page(): ReactNode {
  return <BudgetsPage />;
}
