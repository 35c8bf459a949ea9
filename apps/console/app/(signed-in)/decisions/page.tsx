import type { ReactNode } from 'react';
import { DecisionsPage } from '../../../decisions/decisions-page';

export default function Page(): ReactNode {
  return <DecisionsPage />;
}
