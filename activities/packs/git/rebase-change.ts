import { CountersignError } from '@countersign/workflows/protocol/errors';
import { listed } from '@countersign/workflows/rules/wording';
import { treeRef } from '../../workspaces/create-workspaces';
import { showDiff } from '../../workspaces/diff';
import { fetchCommit } from '../../workspaces/mirror';
import { writeRef } from '../../workspaces/mirror-refs';
import { fingerprintOf, rebaseTree } from '../../workspaces/rebase';
import type { PackDependencies } from '../capability';
import { type Branch, readBranch } from './branch-ref';
import { shortId } from './repository-of';
import type { Landing } from './way';

/** The change on the branch as it is now. */
interface OnTip {
  tip: string;
  tipTree: string;
  tree: string;
  /** The fingerprint of what it changes there. */
  patch: string;
}

const previewCharacters = 50_000;

export async function tipOf(branch: Branch): Promise<string> {
  const tip = await readBranch(branch);
  if (tip) return tip;
  throw new CountersignError(
    'conflict',
    `There is no branch ${branch.name} in ${branch.repository.address} to merge into. Correct with.branch.`,
  );
}

export async function rebase({ branch, change }: Landing): Promise<OnTip> {
  const { mirror, frozen, artifact } = change;
  const tip = await tipOf(branch);
  await mirror.locked(() => fetchCommit(mirror, branch.repository, tip));
  const result = tip === frozen ? artifact : await rebaseTree(mirror, [frozen, artifact.tree], tip);
  if ('clashes' in result) {
    throw movedError(branch, tip, `the change conflicts with it in ${listed(result.clashes, 10)}`);
  }
  const { tree } = result;
  const tipTree = await mirror.git.text(['rev-parse', `${tip}^{tree}`]);
  if (tree === tipTree) throw movedError(branch, tip, 'it has all of this change already');
  return { tip, tipTree, tree, patch: await fingerprintOf(mirror.git, [tipTree, tree]) };
}

export async function requireVerified(
  { branch, change: { goal, artifact, mirror } }: Landing,
  { tip, tipTree, tree }: OnTip,
  { verifyRebased }: PackDependencies,
): Promise<void> {
  if (tree === artifact.tree) return;
  await mirror.locked(() => writeRef(mirror, treeRef(goal.id, tree), tree));
  const onto = { ...goal.base, ref: branch.name, commit: tip, tree: tipTree };
  const failures = await verifyRebased({ goal, artifact, onto, tree });
  if (failures.length > 0)
    throw movedError(branch, tip, `on it the change fails ${listed(failures, 5)}`);
}

export async function previewOf(
  { change }: Landing,
  { tipTree, tree }: OnTip,
  { secrets }: PackDependencies,
): Promise<string> {
  const diff = (await showDiff(change.mirror.git, [tipTree, tree], secrets.scrub)).text.toString();
  if (diff.length <= previewCharacters) return diff;
  return `${diff.slice(0, diff.lastIndexOf('\n', previewCharacters))}\n(The rest is left out.)`;
}

export function movedError(
  { name, repository }: Branch,
  tip: string,
  trouble: string,
): CountersignError {
  return new CountersignError(
    'conflict',
    `The branch ${name} in ${repository.address} has moved to ${shortId(tip)}, and ${trouble}. Nothing was merged.`,
  );
}
