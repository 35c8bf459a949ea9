import type { ReactNode } from 'react';
import { SavePage } from '../../../../../playbook/save-page';

export default async function Page({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const { id } = await params;
  return <SavePage key={id} id={id} />;
}
