import type { Artifact } from '@countersign/workflows/protocol/artifact';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Mirror } from '../../workspaces/mirror';
import { writeCommit } from '../../workspaces/objects';
import type { PackDependencies, Subject } from '../capability';
import { shortId } from './repository-of';

/** An Artifact in the mirror, ready to be committed. */
export interface Change {
  goal: Goal;
  artifact: Artifact;
  mirror: Mirror;
  /** The commit that the Goal froze, and the one on it that has any uncommitted changes too. */
  frozen: string;
  baseCommit: string;
  /** Completes "with …". */
  words: string;
  /** The Artifact's tree on its base, unless `place` says otherwise. It gives the same id every time. */
  commit(
    message: string,
    place?: { tree?: string; parent?: string; merged?: string },
  ): Promise<string>;
}

export function trailerOf(goalId: string): string {
  return `Countersign-Goal: ${goalId}`;
}

export async function openChange(
  { goal, artifact }: Subject,
  { workspaces }: Pick<PackDependencies, 'workspaces'>,
): Promise<Change> {
  const { id: goalId, base } = goal;
  if (!artifact || !base.commit) {
    const message =
      "Only a Goal's adoption can commit a change to its repository. Name it under `adopt`.";
    throw new CountersignError('refused', message);
  }
  const { mirror, baseCommit } = await workspaces.open({ goalId, base, artifact });
  const from = base.ref ? `${base.ref} (${shortId(base.commit)})` : shortId(base.commit);
  return {
    goal,
    artifact,
    mirror,
    frozen: base.commit,
    baseCommit,
    words: base.dirtyPatch
      ? `two commits on ${from}: the uncommitted changes that came with the Goal, then this change`
      : `this change as one commit on ${from}`,
    commit: (message, place) =>
      writeCommit(mirror.git, {
        tree: artifact.tree,
        parent: baseCommit,
        message: `${message}\n\n${trailerOf(goalId)}`,
        atSeconds: Math.floor(Date.parse(goal.submittedAt) / 1000),
        ...place,
      }),
  };
}

export function requireApproved(commit: string, approved: string): void {
  if (commit === approved) return;
  throw new CountersignError(
    'conflict',
    `The approved commit ${shortId(approved)} is not this Artifact's, so nothing was pushed.`,
  );
}
