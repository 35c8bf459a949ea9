import type { ReactNode } from 'react';
import { Command } from '../ui/command';

export function StartAGoal({ children }: { children: string }): ReactNode {
  return (
    <>
      <p>
        {children} To start one, run <code className="text-ink text-sm">countersign init</code> once
        in your repository, and then:
      </p>
      <Command>countersign run "Fix the failing test" --check "npm test"</Command>
    </>
  );
}
