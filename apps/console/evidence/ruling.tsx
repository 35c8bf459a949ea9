import type { Decision, Override } from '@countersign/workflows/protocol/gate';
import { describeRuling } from '@countersign/workflows/rules/gate-rules';
import type { ReactNode } from 'react';
import { Notice } from '../ui/notice';
import { Time } from '../ui/time';
import { Paragraph, Untrusted } from '../ui/untrusted';

export function OverrideNotice({ override }: { override: Override }): ReactNode {
  const { by, reason, at } = override;
  return (
    <Notice tone="waiting">
      <p className="font-semibold">Approved by an admin’s override</p>
      <p>
        <Untrusted>{by.name}</Untrusted> (<Untrusted>{by.email}</Untrusted>) approved in place of
        the people whom the rules asked · <Time at={at} format="full" />
      </p>
      <Paragraph className="mt-1 border-line-strong border-l-2 pl-2.5">{reason}</Paragraph>
    </Notice>
  );
}

/** The rules that decided a gate, where no votes did. */
export function Ruling({
  rules,
  allowed,
}: Pick<Decision, 'rules'> & { allowed: boolean }): ReactNode {
  if (rules.length === 0) return null;
  return (
    <p>
      <Untrusted>{describeRuling(allowed ? 'Allowed' : 'Denied', rules)}</Untrusted>
    </p>
  );
}
