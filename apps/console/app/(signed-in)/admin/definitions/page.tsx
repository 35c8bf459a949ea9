import type { ReactNode } from 'react';
import { DefinitionsPage } from '../../../../admin/definitions/definitions-page';

export default function Page(): ReactNode {
  return <DefinitionsPage />;
}
