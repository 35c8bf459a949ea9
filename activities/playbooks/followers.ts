import type { GoalRow } from '@countersign/prisma/client';
import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Attachment, Goal } from '@countersign/workflows/protocol/goal';
import { artifactIn, frozenIn, workAfter } from '@countersign/workflows/rules/story';
import { readStory } from '../ledger/chain';
import type { Dependencies } from '../service/dependencies';
import { attachmentsOf } from './artifact-files';
import { givenBy } from './fire-trigger';
import { readPlaybooks } from './read-playbooks';
import { startPlaybook } from './start-playbook';

/** Starts each Playbook that follows an adopted Goal's. The key is that Goal, so it starts once. */
export async function startFollowers(
  dependencies: Pick<Dependencies, 'db' | 'workspaces'>,
  row: GoalRow,
): Promise<void> {
  const { db } = dependencies;
  if (row.outcome !== 'adopted') return;
  const followers = (await readPlaybooks(db, [row.project]))
    .map(({ playbook: { name, triggers } }) => ({
      name,
      triggers: triggers.filter(({ after }) => after === row.playbook),
    }))
    .filter(({ triggers }) => triggers.length > 0);
  if (followers.length === 0) return;

  const story = await readStory(db, row.id);
  const goal = frozenIn(story).content;
  const artifact = artifactIn(story, workAfter(story));
  const variables = variablesAfter(goal, artifact);
  const cause = { kind: 'after', playbook: row.playbook, goal: row.id } as const;
  let attach: Attachment[] | undefined;
  for (const { name, triggers } of followers) {
    const given = givenBy(triggers, variables);
    if (!given) continue;
    attach ??= artifact ? await attachmentsOf(dependencies, goal, artifact) : [];
    const inherited = { watch: row.watch || null, attach };
    await startPlaybook(db, {
      project: row.project,
      name,
      key: row.id,
      cause,
      inherited,
      ...given,
    });
  }
}

function variablesAfter({ id, submission, origin }: Goal, artifact: Artifact | null): object {
  const { title, brief, domain, project } = submission;
  return {
    goal: { id, title, brief, domain, project },
    inputs: origin?.inputs ?? {},
    artifact: {
      summary: artifact?.summary ?? '',
      agent: artifact?.agent ?? '',
      files: artifact?.files.map(({ path }) => path) ?? [],
    },
  };
}
