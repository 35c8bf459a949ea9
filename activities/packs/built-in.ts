import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { BuiltInPack } from './capability';
import { emailPack } from './email/pack';
import { filesPack } from './files/pack';
import { gitPack } from './git/pack';
import { githubPack } from './github/pack';
import { httpPack } from './http/pack';

export const builtInPacks: Record<string, BuiltInPack> = {
  email: emailPack,
  files: filesPack,
  git: gitPack,
  github: githubPack,
  http: httpPack,
};

/** How a Goal that names no adoption is adopted. */
export function defaultAdoption(
  goal: Pick<Goal, 'base'>,
): { capability: string; with: JsonObject }[] {
  return [{ capability: goal.base.repository ? 'git.branch' : 'files.export', with: {} }];
}
