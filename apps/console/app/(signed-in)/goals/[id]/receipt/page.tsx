import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { ReceiptPage } from '../../../../../receipt/receipt-page';

const Query = z.object({ number: z.coerce.number().pipe(z.int32().positive()).optional() });

interface Props {
  params: Promise<{ id: string }>;
  searchParams: Promise<unknown>;
}

export default async function Page({ params, searchParams }: Props): Promise<ReactNode> {
  const query = Query.safeParse(await searchParams);
  if (!query.success) notFound();
  return <ReceiptPage goalId={(await params).id} number={query.data.number} />;
}
