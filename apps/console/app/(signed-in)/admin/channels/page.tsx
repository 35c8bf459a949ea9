import type { ReactNode } from 'react';
import { ChannelsPage } from '../../../../admin/channels/channels-page';

export default function Page(): ReactNode {
  return <ChannelsPage />;
}
