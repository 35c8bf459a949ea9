import { unescape as decode } from 'node:querystring';
import type { ReactNode } from 'react';
import { CapabilityPage } from '../../../../catalog/capability-page';

export default async function Page({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  const id = decode((await params).id);
  return <CapabilityPage key={id} id={id} />;
}
