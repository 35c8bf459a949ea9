import type { Plan } from '@countersign/workflows/protocol/effect';
import { KERNEL_PROTOCOL } from '@countersign/workflows/protocol/kernel';
import type { Draft, EntryOf, Revisions } from '@countersign/workflows/protocol/kernel-record';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Answer } from '@countersign/workflows/protocol/turn';
import { grantOf } from '@countersign/workflows/rules/contract';
import type { ExpandedStep } from '@countersign/workflows/rules/expand-macros';
import { digestOf } from '../ledger/digest';
import type { Catalog } from '../packs/capability';
import { governs, readPolicies } from '../policy/read-policies';
import type { Dependencies } from '../service/dependencies';
import { type Journal, openJournal } from './journal';
import type { KernelRequest } from './kernel';
import { situationOf } from './situation';

export interface Candidate {
  id: string;
  draft: Draft;
  /** Of the draft. */
  digest: Digest;
  steps: ExpandedStep[];
  bound: Revisions;
  /** For a revert: the Plan that takes the commit back. */
  undo: Plan | null;
}

/** What the tools of one attempt share. */
export interface Session {
  dependencies: Dependencies;
  request: KernelRequest;
  catalog: Catalog;
  opened: EntryOf<'opened'>;
  journal: Journal;
  candidates: Map<string, Candidate>;
  /** The drafts that a capability would not take. */
  failed: Set<Digest>;
  /** The latest request that found each capability. */
  foundBy: Map<string, string>;
  /** The output of each read, by its citation. */
  outputs: Map<string, Digest>;
  answer: Answer | null;
}

export async function openSession(
  dependencies: Dependencies,
  request: KernelRequest,
): Promise<Session> {
  const { db, catalogs } = dependencies;
  const { goal, agent, capsule, granted, write, readsOnly, lease } = request;
  const grant = { ...grantOf(goal), write, capabilities: granted };
  const policies = await readPolicies(db);
  const opened: EntryOf<'opened'> = {
    kind: 'opened',
    protocol: KERNEL_PROTOCOL,
    agent,
    capsule,
    base: goal.base.tree,
    catalog: goal.catalog,
    grant: digestOf(grant),
    policy: digestOf(policies.filter(({ policy }) => governs(policy, goal.submission.project))),
    situation: {
      ...(await situationOf(db, goal, { granted, suspended: [] })),
      ...(readsOnly && { readsOnly }),
    },
    write: grant.write,
  };
  return {
    dependencies,
    request,
    catalog: await catalogs.open(goal),
    opened,
    journal: openJournal(dependencies, lease, opened),
    candidates: new Map(),
    failed: new Set(),
    foundBy: new Map(),
    outputs: new Map(),
    answer: null,
  };
}
