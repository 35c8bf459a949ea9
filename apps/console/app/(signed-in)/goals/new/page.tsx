import type { ReactNode } from 'react';
import { NewGoalPage } from '../../../../new-goal/new-goal-page';

export default function Page(): ReactNode {
  return <NewGoalPage />;
}
