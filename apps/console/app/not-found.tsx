import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';

export default function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty icon={SearchX} title="There is no such page" heading="h1">
        <p>Check the address, or start again from the Inbox.</p>
        <ButtonLink href="/">Go to the Inbox</ButtonLink>
      </Empty>
    </Page>
  );
}
