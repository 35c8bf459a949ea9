import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Branch } from './branch-ref';
import type { Change } from './change';

export interface Landing {
  branch: Branch;
  message: string;
  change: Change;
  /** What `plan` fixed, beyond the branch and the message. */
  signed: JsonObject;
}

/** What sets one way of adding a commit to a branch apart from another. */
export interface Way {
  descriptor: Descriptor;
  preflight(branch: Branch, goal: Goal): Promise<void>;
  plan(
    landing: Landing,
  ): Promise<Pick<Step, 'action' | 'consequence' | 'preview'> & { signed: JsonObject }>;
  act(landing: Landing): Promise<void>;
  /** The commit that landed, and the one whose tree was there before; `null` if none has. */
  find(landing: Landing): Promise<{ commit: string; before: string } | null>;
}
