import type { ReactNode } from 'react';
import { GatePage } from '../../../../gate/gate-page';

export default async function Page({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const { id } = await params;
  return <GatePage key={id} id={id} />;
}
