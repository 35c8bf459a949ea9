import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { ReadBack, Subject, Writer } from '../capability';
import { describeWrite, parseInput, stepOf } from '../describe';
import {
  type Comment,
  commentsOn,
  deleteComment,
  getIssue,
  IssueNumber,
  postComment,
} from './issues';
import { type Locating, locate, type Place, RepositoryName } from './locate';
import { cut, markerOf, withoutMarkers, withSummaryMarked } from './markdown';

const mostCharacters = 60_000;
const clockSkewMs = 3_600_000;

const Input = z.strictObject({
  repository: RepositoryName.optional(),
  issue: IssueNumber,
  body: Text.trim().min(1).max(mostCharacters).describe('Markdown'),
});

const Posted = z.object({ repository: z.string(), issue: z.int(), id: z.int(), url: z.string() });

export const descriptor: Descriptor = {
  ...describeWrite({
    id: 'github.comment',
    input: Input,
    output: Posted,
    preconditions: ['The issue or pull request exists'],
    destructive: false,
    profile: {
      summary: 'Posts a comment on a GitHub issue or pull request',
      category: 'github',
      tags: ['comment', 'reply', 'issue', 'pull request'],
      examples: ['Reply to the issue with what you found', 'Leave a note on the pull request'],
    },
  }),
  examples: [{ issue: 12, body: 'This is fixed in the next release.' }],
  requires: ['connection:github'],
  // GitHub takes the same comment twice, and a slow request may land after we have looked.
  retry: 'never',
};

interface Posting {
  place: Place;
  issue: number;
  body: string;
}

export function createComment(dependencies: Locating): Writer {
  async function postingOf(input: JsonObject, { goal }: Pick<Subject, 'goal'>): Promise<Posting> {
    const { repository, issue, body } = parseInput(descriptor, Input, input);
    return { place: await locate(dependencies, goal, repository), issue, body };
  }
  return {
    kind: 'writer',
    descriptor,
    async preflight(input, goal) {
      const { place, issue } = await postingOf(input, { goal });
      await getIssue(place, issue);
    },
    async plan(input, undo, subject) {
      const posting = await postingOf(input, subject);
      if (!undo) return plan(posting, subject);
      const { url } = postedBy(subject);
      const consequence = `Deletes the comment ${url}; whoever was notified of it has seen it.`;
      return stepOf(descriptor, {
        undo,
        input,
        action: 'delete the comment',
        consequence,
        target: url,
      });
    },
    async act({ input, undo }, subject) {
      const posting = await postingOf(input, subject);
      const { place, issue, body } = posting;
      const found = await find(posting, undo, subject);
      if (undo && found) await deleteComment(place, found.id);
      if (!undo && !found) await postComment(place, issue, `${body}\n\n${markerFor(subject)}`);
    },
    readBack: async ({ input, undo }, subject) =>
      readBack(await postingOf(input, subject), undo, subject),
  };
}

async function plan({ place, issue, body: given }: Posting, { artifact }: Subject): Promise<Step> {
  const { html_url: target } = await getIssue(place, issue);
  const body = cut(
    artifact ? withSummaryMarked(given, artifact) : withoutMarkers(given),
    mostCharacters,
  );
  const step = stepOf(descriptor, {
    undo: false,
    input: { repository: place.name, issue, body },
    action: 'post the comment',
    consequence: `Posts a comment on ${place.name}#${issue}, which notifies its subscribers and anyone it mentions.`,
    target,
  });
  return { ...step, preview: body };
}

async function readBack(posting: Posting, undo: boolean, subject: Subject): Promise<ReadBack> {
  const found = await find(posting, undo, subject);
  if (undo) {
    const output = postedBy(subject);
    return found
      ? { state: 'absent' }
      : { state: 'landed', detail: `The comment ${output.url} is gone.`, output };
  }
  if (!found) return { state: 'absent' };
  const output = {
    repository: posting.place.name,
    issue: posting.issue,
    id: found.id,
    url: found.html_url,
  };
  return { state: 'landed', detail: `The comment is at ${found.html_url}.`, output };
}

async function find(
  { place, issue }: Posting,
  undo: boolean,
  subject: Subject,
): Promise<Comment | null> {
  const since = new Date(Date.parse(subject.goal.submittedAt) - clockSkewMs).toISOString();
  for await (const comment of commentsOn(place, issue, since.replace(/\.\d+/, ''))) {
    if (undo ? comment.id === postedBy(subject).id : comment.body?.includes(markerFor(subject)))
      return comment;
  }
  return null;
}

function markerFor({ goal, key }: Subject): string {
  if (!key) throw new Error('A step that acts has a key');
  return markerOf('comment', `${goal.id} ${key}`);
}

function postedBy({ undoing }: Subject): z.infer<typeof Posted> {
  const posted = Posted.safeParse(undoing?.output).data;
  if (posted) return posted;
  const message =
    'Countersign never saw this comment on GitHub, so it cannot tell which to delete. Delete it there.';
  throw new CountersignError('refused', message);
}
