import { Descriptor } from '@countersign/workflows/protocol/capability';
import { z } from 'zod';
import type { Reader } from '../capability';
import { describeWrite, parseInput } from '../describe';
import { type Comment, commentsOn, getIssue, IssueNumber } from './issues';
import { type Locating, locate, RepositoryName } from './locate';
import { hasMarker } from './markdown';

const mostComments = 300;

const Input = z.strictObject({ repository: RepositoryName.optional(), issue: IssueNumber });

const Written = z.object({
  url: z.string(),
  author: z.string().nullable(),
  at: z.string(),
  body: z.string(),
});

const Output = Written.extend({
  repository: z.string(),
  issue: z.int(),
  title: z.string(),
  state: z.string(),
  isPullRequest: z.boolean(),
  labels: z.array(z.string()),
  comments: z.array(
    Written.extend({
      hasMarker: z.boolean().describe("It carries the marker of Countersign's own comments"),
    }),
  ),
  commentsCut: z.boolean().describe(`There are more than these first ${mostComments}`),
});

export const descriptor = Descriptor.parse({
  ...describeWrite({
    id: 'github.readIssue',
    input: Input,
    output: Output,
    preconditions: ['The issue or pull request exists'],
    destructive: false,
    profile: {
      summary: 'Reads a GitHub issue or pull request: its title, text, labels and comments',
      category: 'github',
      tags: ['issue', 'pull request', 'comments', 'read', 'bug report'],
      examples: ['What does issue 12 say?', 'Read the discussion on the pull request'],
    },
  }),
  examples: [{ issue: 12 }],
  requires: ['connection:github'],
  readOnly: true,
  reversible: false,
  retry: 'keyed',
});

export function createReadIssue(dependencies: Locating): Reader {
  return {
    kind: 'reader',
    descriptor,
    async read(input, { goal }, signal): Promise<z.infer<typeof Output>> {
      const { repository, issue } = parseInput(descriptor, Input, input);
      const place = await locate(dependencies, goal, repository, { signal, longestWaitMs: 15_000 });
      const found = await getIssue(place, issue);
      const comments: Comment[] = [];
      for await (const comment of commentsOn(place, issue)) {
        if (comments.push(comment) > mostComments) break;
      }
      return {
        repository: place.name,
        issue,
        title: found.title,
        state: found.state,
        isPullRequest: found.pull_request !== undefined,
        labels: found.labels.map((label) => (typeof label === 'string' ? label : label.name)),
        ...writtenIn(found),
        comments: comments
          .slice(0, mostComments)
          .map((comment) => ({ ...writtenIn(comment), hasMarker: hasMarker(comment.body ?? '') })),
        commentsCut: comments.length > mostComments,
      };
    },
  };
}

function writtenIn({
  html_url,
  user,
  created_at,
  body,
}: Omit<Comment, 'id'>): z.infer<typeof Written> {
  return { url: html_url, author: user?.login ?? null, at: created_at, body: body ?? '' };
}
