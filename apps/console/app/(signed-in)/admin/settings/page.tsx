import type { ReactNode } from 'react';
import { SettingsPage } from '../../../../admin/settings/settings-page';

export default function Page(): ReactNode {
  return <SettingsPage />;
}
