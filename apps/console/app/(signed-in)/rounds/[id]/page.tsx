import type { ReactNode } from 'react';
import { RoundPage } from '../../../../round/round-page';

export default async function Page({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const { id } = await params;
  return <RoundPage key={id} id={id} />;
}
