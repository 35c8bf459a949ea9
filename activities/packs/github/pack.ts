import type { BuiltInPack } from '../capability';
import { descriptor as comment, createComment } from './comment';
import { createPullRequest, descriptor as pullRequest } from './pull-request';
import { createReadIssue, descriptor as readIssue } from './read-issue';

export const githubPack: BuiltInPack = {
  descriptors: [comment, pullRequest, readIssue],
  create: (dependencies) =>
    [createComment, createPullRequest, createReadIssue].map((create) => create(dependencies)),
};
