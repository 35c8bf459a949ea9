import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRights } from '../account/use-rights';
import { ButtonLink } from '../ui/button';

/** Only for those who may start one. */
export function NewGoalLink(): ReactNode {
  if (!useRights()('operate')) return null;
  return (
    <ButtonLink variant="primary" href="/goals/new" prefetch={false}>
      <Plus /> New Goal
    </ButtonLink>
  );
}

export function StartAGoal({ children }: { children: string }): ReactNode {
  return (
    <>
      <p>{children}</p>
      <NewGoalLink />
    </>
  );
}
