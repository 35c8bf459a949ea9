import type { ReactNode } from 'react';
import { PeoplePage } from '../../../../admin/people/people-page';

export default function Page(): ReactNode {
  return <PeoplePage />;
}
