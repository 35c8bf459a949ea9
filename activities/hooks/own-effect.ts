import type { Transaction } from '@countersign/prisma/client';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { z } from 'zod';
import { trailerOf } from '../packs/git/change';
import { type BranchWrite, writesTo } from './branch-writes';

// Who sent an event says nothing: Countersign often acts with a person's own token.

const Body = z.string().nullish();
const Repository = z.object({ full_name: z.string() });

const CommentEvent = z.object({
  action: z.enum(['created', 'deleted']),
  comment: z.object({ body: z.string() }),
});

const PullEvent = z.object({
  action: z.string(),
  after: z.string().optional(),
  changes: z.object({ body: z.object({ from: Body }).optional() }).optional(),
  repository: Repository.optional(),
  pull_request: z.object({
    body: Body,
    merged: z.boolean().nullish(),
    head: z.object({ ref: z.string(), repo: Repository.nullish() }).optional(),
  }),
});

const PushEvent = z.object({
  ref: z.string().startsWith('refs/heads/'),
  after: z.string(),
  head_commit: z.object({ message: z.string() }).nullish(),
  repository: Repository,
});

/** Of `create` and `delete`, only the first has `master_branch`. */
const BranchEvent = z.object({
  ref: z.string(),
  ref_type: z.literal('branch'),
  master_branch: z.string().optional(),
  repository: Repository,
});

/** Why a GitHub event is an echo of something that Countersign did; `undefined` if it is not. */
export async function whyOurOwn(db: Transaction, event: JsonObject): Promise<string | undefined> {
  const own = {
    comment: isOurComment(event),
    'pull request': await isOurPull(db, event),
    push: (await isOurPush(db, event)) || (await isOurBranch(db, event)),
  };
  const [what] = Object.entries(own).find(([, isOurs]) => isOurs) ?? [];
  return what && `Countersign's own ${what} caused this event.`;
}

/** Ours end with their marker. A reply that quotes one does not. */
function isOurComment(event: JsonObject): boolean {
  const body = CommentEvent.safeParse(event).data?.comment.body ?? '';
  return /(?:^|\n)<!-- countersign:comment:\w+ -->$/.test(body.trimEnd());
}

/** What people do to our pull request, such as labelling or merging it, is theirs. */
async function isOurPull(db: Transaction, event: JsonObject): Promise<boolean> {
  const parsed = PullEvent.safeParse(event).data;
  if (!parsed || 'comment' in event || 'review' in event) return false;
  const { action, after, changes, repository, pull_request: pull } = parsed;
  // We never work in a fork, whose owner could paste a marker to get past a Playbook.
  if (pull.head?.repo && repository && pull.head.repo.full_name !== repository.full_name)
    return false;
  const marker = pullMarkerIn(pull.body);
  const wrote = async (test: (write: BranchWrite) => boolean): Promise<boolean> =>
    pull.head !== undefined &&
    repository !== undefined &&
    (await writesTo(db, repository.full_name, pull.head.ref)).some(test);
  switch (action) {
    case 'opened':
      return marker !== undefined;
    case 'edited':
      return Boolean(marker && changes?.body && marker !== pullMarkerIn(changes.body.from));
    case 'synchronize':
      return wrote((write) => !write.undo && write.commit === after);
    case 'closed':
      return (
        !pull.merged && wrote((write) => write.undo && write.capability === 'github.pullRequest')
      );
    default:
      return false;
  }
}

function pullMarkerIn(body: string | null | undefined): string | undefined {
  return /<!-- countersign:pull:\w+ -->/.exec(body ?? '')?.[0];
}

/** A trailer alone would not do: a person who merges our commit carries it to another branch. */
async function isOurPush(db: Transaction, event: JsonObject): Promise<boolean> {
  const push = PushEvent.safeParse(event).data;
  if (!push) return false;
  const writes = await writesTo(
    db,
    push.repository.full_name,
    push.ref.slice('refs/heads/'.length),
  );
  if (/^0+$/.test(push.after)) return writes.some(isDeletion);
  return writes.some(({ goal, undo, commit }) =>
    // The commit of a merge or a revert is not known until it is made.
    undo || !commit ? push.head_commit?.message.includes(trailerOf(goal)) : commit === push.after,
  );
}

async function isOurBranch(db: Transaction, event: JsonObject): Promise<boolean> {
  const branch = BranchEvent.safeParse(event).data;
  if (!branch) return false;
  const writes = await writesTo(db, branch.repository.full_name, branch.ref);
  return writes.some((write) => (branch.master_branch ? write.creates : isDeletion(write)));
}

function isDeletion({ undo, capability }: BranchWrite): boolean {
  return undo && capability === 'git.branch';
}
