import type { ReactNode } from 'react';
import { AccountPage } from '../../../account/account-page';

export default function Page(): ReactNode {
  return <AccountPage />;
}
