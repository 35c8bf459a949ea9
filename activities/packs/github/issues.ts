import { z } from 'zod';
import type { Place } from './locate';

export const IssueNumber = z.int().positive().describe('The number of an issue or a pull request');

const Written = z.object({
  html_url: z.url({ protocol: /^https?$/ }),
  body: z.string().nullish(),
  user: z.object({ login: z.string() }).nullish(),
  created_at: z.string(),
});

export const Comment = Written.extend({ id: z.int() });
export type Comment = z.infer<typeof Comment>;

const Issue = Written.extend({
  title: z.string(),
  state: z.string(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string().default('') })])).default([]),
  pull_request: z.object({}).optional(),
});

export function getIssue(
  { client, name, parameters }: Place,
  issue: number,
): Promise<z.infer<typeof Issue>> {
  const doing = `show ${name}#${issue}`;
  const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}';
  return client.one({ doing, route, parameters: { ...parameters, issue_number: issue } }, Issue);
}

/** Oldest first. */
export function commentsOn(
  { client, name, parameters }: Place,
  issue: number,
  since?: string,
): AsyncGenerator<Comment> {
  const doing = `list the comments on ${name}#${issue}`;
  const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
  return client.each(
    { doing, route, parameters: { ...parameters, issue_number: issue, since } },
    Comment,
  );
}

export function postComment(
  { client, name, parameters }: Place,
  issue: number,
  body: string,
): Promise<Comment> {
  const doing = `comment on ${name}#${issue}`;
  const route = 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments';
  return client.one(
    { doing, route, parameters: { ...parameters, issue_number: issue, body } },
    Comment,
  );
}

export async function deleteComment(
  { client, name, parameters }: Place,
  id: number,
): Promise<void> {
  const doing = `delete a comment in ${name}`;
  const route = 'DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}';
  await client.one({ doing, route, parameters: { ...parameters, comment_id: id } }, z.unknown());
}
