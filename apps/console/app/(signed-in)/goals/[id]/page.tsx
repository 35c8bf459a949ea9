import type { ReactNode } from 'react';
import { GoalPage } from '../../../../goal/goal-page';

export default async function Page({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const { id } = await params;
  return <GoalPage key={id} id={id} />;
}
