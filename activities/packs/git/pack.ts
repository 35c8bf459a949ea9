import type { BuiltInPack } from '../capability';
import { descriptor as apply, createGitApply } from './apply';
import { descriptor as branch, createGitBranch } from './branch';

export const gitPack: BuiltInPack = {
  descriptors: [apply, branch],
  create: (dependencies) => [createGitApply(dependencies), createGitBranch(dependencies)],
};
