import { whyNotAnyAdmin } from '@countersign/workflows/rules/rights';
import type { ReactNode } from 'react';
import { InsightsPage } from '../../../insights/insights-page';
import { currentActor } from '../../../server/session';

export default async function Page(): Promise<ReactNode> {
  const actor = await currentActor();
  return <InsightsPage canExport={actor !== null && whyNotAnyAdmin(actor) === null} />;
}
