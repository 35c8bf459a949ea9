import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRights } from '../account/use-rights';
import { ButtonLink } from '../ui/button';

export function StartAGoal({ children }: { children: string }): ReactNode {
  const may = useRights();
  return (
    <>
      <p>{children}</p>
      {may('operate') && (
        <ButtonLink href="/goals/new" prefetch={false}>
          <Plus /> Start a Goal
        </ButtonLink>
      )}
    </>
  );
}
