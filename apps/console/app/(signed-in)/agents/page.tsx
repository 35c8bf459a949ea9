import type { ReactNode } from 'react';
import { AgentsPage } from '../../../agents/agents-page';

export default function Page(): ReactNode {
  return <AgentsPage />;
}
