import type { ReactNode } from 'react';
import { InboxPage } from '../../inbox/inbox-page';

export default function Page(): ReactNode {
  return <InboxPage />;
}
