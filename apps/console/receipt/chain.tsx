import type { Receipt } from '@countersign/workflows/protocol/receipt';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Disclosure } from '../ui/disclosure';
import { Fact, Facts } from '../ui/facts';
import { Section } from '../ui/page';
import { Time } from '../ui/time';
import { Code, ShortDigest } from '../ui/untrusted';

export function Chain({
  receipt,
  digest,
  keyId,
}: {
  receipt: Receipt;
  digest: string;
  keyId: string;
}): ReactNode {
  const digests = {
    'This Receipt': digest,
    'The one before': receipt.previous,
    Follows: receipt.follows,
    'Frozen Goal': receipt.goal.digest,
    Contract: receipt.goal.contract,
    Artifact: receipt.artifact?.digest,
    'Git tree': receipt.artifact?.tree,
    'Ledger head': receipt.ledger.head,
    'Signing key': keyId,
    Installation: receipt.installation,
  };
  return (
    <Section title="Digests">
      <Facts className="[--fact-label:6.25rem]">
        {Object.entries(digests).map(
          ([label, value]) =>
            value && (
              <Fact key={label} label={label}>
                <Code>{value}</Code>
              </Fact>
            ),
        )}
      </Facts>
      <Disclosure label={`The ledger: ${plural(receipt.ledger.length, 'link')}`}>
        <ol className="panel px-3 py-2 text-xs/5">
          {receipt.ledger.links.map(({ sequence, at, type, content }) => (
            <li key={sequence} className="flex gap-3">
              <span className="shrink-0 text-muted tabular-nums">
                <Time at={at} format="clock" />
              </span>
              <span className="grow">{type}</span>
              <ShortDigest>{content}</ShortDigest>
            </li>
          ))}
        </ol>
      </Disclosure>
    </Section>
  );
}
