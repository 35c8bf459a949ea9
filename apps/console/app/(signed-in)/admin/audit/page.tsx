import type { ReactNode } from 'react';
import { AuditPage } from '../../../../admin/audit/audit-page';

export default function Page(): ReactNode {
  return <AuditPage />;
}
