import type { ReactNode } from 'react';
import { GoalsPage } from '../../../goal/goals-page';

export default function Page(): ReactNode {
  return <GoalsPage />;
}
