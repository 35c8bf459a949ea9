import type { ReactNode } from 'react';
import { PlaybooksPage } from '../../../playbook/playbooks-page';

export default function Page(): ReactNode {
  return <PlaybooksPage />;
}
