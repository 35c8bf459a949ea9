import type { BuiltInPack } from '../capability';
import { descriptor as apply, createGitApply } from './apply';
import { descriptor as branch, createGitBranch } from './branch';
import { createGitMerge, descriptor as merge } from './merge';
import { createGitPush, descriptor as push } from './push';

export const gitPack: BuiltInPack = {
  descriptors: [apply, branch, merge, push],
  create: (dependencies) =>
    [createGitApply, createGitBranch, createGitMerge, createGitPush].map((create) =>
      create(dependencies),
    ),
};
