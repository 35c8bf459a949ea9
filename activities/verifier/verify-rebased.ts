import type { Artifact } from '@countersign/workflows/protocol/artifact';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Evidence } from '@countersign/workflows/protocol/evidence';
import type { Base, Goal } from '@countersign/workflows/protocol/goal';
import { eventsOf, evidenceAbout } from '@countersign/workflows/rules/story';
import { withGoal } from '../goals/lock-goal';
import { readStory } from '../ledger/chain';
import { learnRosterSecrets } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { withShift } from '../work/shift';
import { examine } from './examine';
import { recordEvidence } from './verify';

export interface Rebased {
  goal: Goal;
  artifact: Artifact;
  /** What it was rebased onto, and the tree that came of it, which the mirror must hold. */
  onto: Base;
  tree: string;
}

/** Answers the names of what fails on the rebased tree, and did not on the Artifact's own. */
export type VerifyRebased = (rebased: Rebased) => Promise<string[]>;

/** Each tree is examined once. After that the ledger answers. */
export async function verifyRebased(
  dependencies: Dependencies,
  rebased: Rebased,
): Promise<string[]> {
  const { goal, artifact, tree } = rebased;
  const story = await readStory(dependencies.db, goal.id, ['artifact.published']);
  const published = eventsOf(story, 'artifact.published');
  const digest = published.findLast(({ content }) => content.turn === artifact.turn)?.link.content;
  if (!digest) throw new Error(`The Goal has no Artifact of turn ${artifact.turn}`);
  const findingsOn = async (wanted: string): Promise<Evidence[]> =>
    evidenceAbout(await readStory(dependencies.db, goal.id, ['evidence.recorded']), digest).filter(
      (one) => one.artifact === digest && one.source === 'verifier' && one.tree === wanted,
    );

  if ((await findingsOn(tree)).length === 0) await examineRebased(dependencies, rebased, digest);
  const before = await findingsOn(artifact.tree);
  return (await findingsOn(tree))
    .filter(({ passed }, index) => !passed && before[index]?.passed !== false)
    .map(({ name, detail }) => `${name}: ${detail}`);
}

async function examineRebased(
  dependencies: Dependencies,
  { goal, artifact, onto, tree }: Rebased,
  digest: string,
): Promise<void> {
  await learnRosterSecrets(dependencies.secrets, goal.roster);
  const moved = { ...artifact, baseTree: onto.tree, tree };
  const request = { goalId: goal.id, signal: new AbortController().signal };
  const { findings } = await withShift(dependencies, request, async (shift) => {
    const examination = await examine(dependencies, { ...goal, base: onto }, moved, shift.signal);
    const why = shift.interruption();
    if (!why) return examination;
    const cause = why.kind === 'exhausted' ? 'ran out of working time' : 'was stopped';
    const message = `The Goal ${cause} while its rebased change was verified, so nothing was merged.`;
    throw new CountersignError('conflict', message);
  });
  const place = `rebased onto ${onto.commit?.slice(0, 12)}`;
  const named = findings.map((finding) => ({ ...finding, name: `${finding.name} (${place})` }));
  await withGoal(dependencies.db, goal.id, (tx) =>
    recordEvidence(tx, goal.id, `${digest}/${tree}`, { artifact: digest, tree }, named),
  );
}
