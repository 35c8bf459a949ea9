'use client';

import type { Receipt } from '@countersign/workflows/protocol/receipt';
import { useQuery } from '@tanstack/react-query';
import { ChevronRight, Printer } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { OverrideNotice } from '../evidence/ruling';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Heading, Page, Section } from '../ui/page';
import { PendingPage } from '../ui/pending';
import { outcomeStates } from '../ui/states';
import { Time } from '../ui/time';
import { Badge } from '../ui/tone';
import { Paragraph, ShortDigest, Untrusted } from '../ui/untrusted';
import { Chain } from './chain';
import { Downloads, VerifyOffline } from './proof';
import { Story } from './story';

/** A Goal's other Receipts. Whoever reads "adopted" must also learn that it was later reverted. */
function OtherReceipts({ receipt }: { receipt: Receipt }): ReactNode {
  const { id } = receipt.goal;
  const { data: goal } = useQuery(useApi().goal.show.queryOptions({ id }, { meta: { goal: id } }));
  const others = goal?.receipts.filter(({ number }) => number !== receipt.number) ?? [];
  if (others.length === 0) return null;
  return (
    <Section title={receipt.follows ? 'This Goal’s other Receipts' : 'Follow-ups'}>
      <ul className="space-y-1.5 text-sm">
        {others.map(({ number, outcome }) => (
          <li key={number} className="flex items-center gap-2.5">
            <Link href={`/goals/${id}/receipt?number=${number}`} className="link">
              Receipt {number}
            </Link>
            <Badge {...outcomeStates[outcome]} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Title({ receipt }: { receipt: Receipt }): ReactNode {
  return (
    <header className="space-y-2">
      <p className="flex items-center gap-2.5 font-semibold text-[0.6875rem] text-muted uppercase tracking-wider">
        Countersign {receipt.follows && 'follow-up'} Receipt {receipt.number}
      </p>
      <Heading>
        <Untrusted>{receipt.goal.title}</Untrusted>
      </Heading>
      <div className="flex items-start gap-2.5 max-sm:flex-col">
        <Badge {...outcomeStates[receipt.outcome]} />
        <Paragraph className="min-w-0 text-muted">{receipt.reason}</Paragraph>
      </div>
    </header>
  );
}

export function ReceiptPage({
  goalId,
  number,
}: {
  goalId: string;
  number: number | undefined;
}): ReactNode {
  const {
    data: view,
    dataUpdatedAt,
    error,
    refetch,
  } = useQuery(
    useApi().receipt.show.queryOptions({ goal: goalId, number }, { meta: { goal: goalId } }),
  );
  if (!view) return <PendingPage what="the Receipt" error={error} retry={refetch} />;
  const { signature } = view;
  const fileName = `receipt-${signature.valid ? signature.receipt.number : 'unverified'}.json`;
  return (
    <Page
      title={
        signature.valid
          ? `Receipt ${signature.receipt.number}: ${signature.receipt.goal.title}`
          : 'Receipt'
      }
    >
      <div className="mx-auto max-w-3xl print:max-w-none">
        <div className="mb-4 flex flex-wrap items-center gap-2 print:hidden">
          <p className="flex grow items-center gap-1 text-muted text-sm max-sm:w-full">
            <Link href={`/goals/${goalId}`} className="link">
              Goal
            </Link>
            <ChevronRight className="size-3.5" /> Receipt
          </p>
          <Downloads envelope={view.envelope} fileName={fileName} />
          <Button className="max-sm:hidden" onClick={() => print()}>
            <Printer />
            Print
          </Button>
        </div>
        <article className="space-y-7 sm:rounded-lg sm:border sm:bg-panel sm:p-8 sm:shadow-xs print:space-y-4 print:border-0 print:p-0 print:[zoom:0.8] print:shadow-none">
          {signature.valid ? (
            <>
              <div className="space-y-4">
                <Title receipt={signature.receipt} />
                <Notice tone="good">
                  <span className="font-semibold">Signature verified</span> against this
                  installation’s key <ShortDigest>{signature.keyId}</ShortDigest>, on{' '}
                  <Time at={new Date(dataUpdatedAt).toISOString()} format="full" />.
                </Notice>
                {signature.receipt.decisions.map(
                  ({ gate, override }) =>
                    override && <OverrideNotice key={gate} override={override} />,
                )}
              </div>
              <OtherReceipts receipt={signature.receipt} />
              <Story receipt={signature.receipt} />
              <Chain receipt={signature.receipt} digest={view.digest} keyId={signature.keyId} />
            </>
          ) : (
            <>
              <Heading>This Receipt cannot be trusted</Heading>
              <Notice tone="bad" role="alert">
                <p className="font-semibold">
                  Its signature does not hold, so nothing that it says is shown.
                </p>
                <Paragraph>{signature.problem}</Paragraph>
              </Notice>
            </>
          )}
          <VerifyOffline fileName={fileName} />
        </article>
      </div>
    </Page>
  );
}
