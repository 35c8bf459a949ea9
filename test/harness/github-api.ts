// The operations that Countersign uses, after GitHub's OpenAPI description (@octokit/openapi-types).

export const notFound = [404, { message: 'Not Found' }];
const invalid = (resource, error) => [
  422,
  { message: 'Validation Failed', errors: [{ resource, ...error }] },
];
const now = () => new Date().toISOString().replace(/\.\d+/, '');
const user = { login: 'countersign-bot' };

/** One repository's issues, pull requests and comments. Its branches are those of the real one. */
export function createRepositoryApi(htmlUrl: string, owner: string, git) {
  const issues = [];
  const comments = [];
  let lastCommentId = 1000;
  const tipOf = (branch) => git('rev-parse', '--verify', `refs/heads/${branch}`).catch(() => null);
  const pulls = () => issues.filter((issue) => issue.head);

  function addIssue(fields) {
    const number = issues.length + 1;
    const html_url = `${htmlUrl}/${fields.head ? 'pull' : 'issues'}/${number}`;
    const issue = {
      number,
      html_url,
      state: 'open',
      body: null,
      labels: [],
      user,
      created_at: now(),
      ...fields,
    };
    issues.push(issue);
    return issue;
  }

  function addComment(issue, body, by = user) {
    lastCommentId += 1;
    const html_url = `${issue.html_url}#issuecomment-${lastCommentId}`;
    const times = { created_at: now(), updated_at: now() };
    comments.push({ id: lastCommentId, issue: issue.number, html_url, body, user: by, ...times });
    return comments.at(-1);
  }

  async function current(pull) {
    if (pull.state === 'open') pull.head.sha = (await tipOf(pull.head.ref)) ?? pull.head.sha;
    return pull;
  }

  async function createPull({ title, head, base, body = null, draft = false }) {
    const ref = head?.replace(`${owner}:`, '');
    const sha = await tipOf(ref);
    const refuse = (error) => invalid('PullRequest', error);
    if (!title) return refuse({ field: 'title', code: 'missing_field' });
    if (!sha) return refuse({ field: 'head', code: 'invalid' });
    if (!(await tipOf(base))) return refuse({ field: 'base', code: 'invalid' });
    if (body?.length > 65_536)
      return refuse({ field: 'body', code: 'custom', message: 'body is too long' });
    if ((await git('rev-list', '--count', `${base}..${ref}`)) === '0') {
      return refuse({ code: 'custom', message: `No commits between ${base} and ${ref}` });
    }
    if (pulls().some((it) => it.state === 'open' && it.head.ref === ref && it.base.ref === base)) {
      return refuse({
        code: 'custom',
        message: `A pull request already exists for ${owner}:${ref}.`,
      });
    }
    const unmerged = { closed_at: null, merged_at: null, merged: false, merged_by: null };
    // While it is open, this names a trial merge.
    const trial = { merge_commit_sha: 'f'.repeat(40) };
    return [
      201,
      addIssue({
        title,
        body,
        draft,
        head: { ref, sha },
        base: { ref: base },
        ...unmerged,
        ...trial,
      }),
    ];
  }

  async function listPulls({ state = 'open', head }) {
    const wanted = pulls()
      .filter(
        (it) => [it.state, 'all'].includes(state) && (!head || head === `${owner}:${it.head.ref}`),
      )
      .reverse();
    const all = await Promise.all(wanted.map(current));
    return [200, all.map(({ merged, merged_by, ...simple }) => simple)];
  }

  function updatePull(pull, { title = pull.title, body = pull.body, state = pull.state }) {
    if (pull.merged && state === 'open')
      return invalid('PullRequest', { field: 'state', code: 'custom' });
    const closed_at = state === 'closed' ? (pull.closed_at ?? now()) : null;
    return [200, Object.assign(pull, { title, body, state, closed_at })];
  }

  /** Answers `[status, body]`. `path` follows /repos/OWNER/REPO. */
  async function answer(method, path, query, body) {
    const number = Number(/\d+/.exec(path)?.[0]);
    const issue = issues[number - 1];
    const pull = issue?.head && (await current(issue));
    switch (`${method} ${path.replace(/\d+/, 'N')}`) {
      case 'GET /pulls':
        return listPulls(query);
      case 'POST /pulls':
        return createPull(body);
      case 'GET /pulls/N':
        return pull ? [200, pull] : notFound;
      case 'PATCH /pulls/N':
        return pull ? updatePull(pull, body) : notFound;
      case 'GET /issues/N':
        return issue
          ? [200, { ...issue, ...(pull && { pull_request: { html_url: pull.html_url } }) }]
          : notFound;
      case 'GET /issues/N/comments': {
        const recent = (it) => it.issue === number && it.updated_at >= (query.since ?? '');
        return issue ? [200, comments.filter(recent)] : notFound;
      }
      case 'POST /issues/N/comments':
        if (!body.body) return invalid('IssueComment', { field: 'body', code: 'missing_field' });
        return issue ? [201, addComment(issue, body.body)] : notFound;
      case 'DELETE /issues/comments/N': {
        const index = comments.findIndex(({ id }) => id === number);
        return index >= 0 && comments.splice(index, 1) ? [204] : notFound;
      }
      default:
        return notFound;
    }
  }

  /** As "Squash and merge" does, for a base that has not moved. */
  async function merge(pull, login = 'maria') {
    const { head, base, title } = await current(pull);
    const commit = await git('commit-tree', `${head.sha}^{tree}`, '-p', base.ref, '-m', title);
    await git('update-ref', `refs/heads/${base.ref}`, commit);
    updatePull(pull, { state: 'closed' });
    Object.assign(pull, {
      merged: true,
      merged_at: now(),
      merged_by: { login },
      merge_commit_sha: commit,
    });
  }

  const close = (pull) => updatePull(pull, { state: 'closed' });
  return { pulls, comments, answer, addIssue, addComment, createPull, merge, close };
}
