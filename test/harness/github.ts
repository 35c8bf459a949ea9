import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { serveGit } from './git-http';
import { createRepositoryApi, notFound } from './github-api';
import { makeRepository } from './repository';

const owner = 'acme';

/**
 * A stand-in for GitHub Enterprise Server on loopback: its REST API under /api/v3, and real bare
 * repositories over HTTP. Every repository is private.
 */
export async function startGitHub({
  port = 0,
  token = `ghp_${randomBytes(18).toString('hex')}`,
} = {}) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'countersign-github-')));
  const repositories = new Map();
  const leftovers = [root];
  const stand = {
    token,
    /** Each request, as `{ line, authorization, status }`. */
    requests: [],
    mostPerPage: 100,
    /** The primary rate limit. Set `remaining` to 0 and it is spent until `resetAtSeconds`. */
    limit: { remaining: 5000, resetAtSeconds: 0 },
    /** May answer `[status, body, headers]` in the place of the API or of git. */
    intercept: (_line) => null,
    /** Runs when the API has acted, and before it answers. `'drop'` cuts the connection. */
    afterActing: async (_line) => null,
  };

  function spend() {
    const { limit } = stand;
    const nowSeconds = Math.floor(Date.now() / 1000);
    if (nowSeconds >= limit.resetAtSeconds)
      Object.assign(limit, { remaining: 5000, resetAtSeconds: nowSeconds + 3600 });
    return limit.remaining > 0 && limit.remaining--;
  }

  function pageOf(items, url) {
    const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), stand.mostPerPage);
    const page = Number(url.searchParams.get('page') ?? 1);
    const last = Math.ceil(items.length / size);
    const linkTo = (number, rel) => {
      url.searchParams.set('page', number);
      return `<${url}>; rel="${rel}"`;
    };
    const headers =
      page < last ? { link: `${linkTo(page + 1, 'next')}, ${linkTo(last, 'last')}` } : {};
    return [200, items.slice((page - 1) * size, page * size), headers];
  }

  async function answerApi(request, url) {
    const { authorization, 'user-agent': agent } = request.headers;
    if (!agent) return [403, { message: 'Request forbidden by administrative rules.' }];
    if (!authorization) return notFound;
    if (authorization.replace(/^(?:bearer|token) /i, '') !== token)
      return [401, { message: 'Bad credentials' }];
    if (!spend()) return [403, { message: 'API rate limit exceeded for user ID 1.' }];
    const [, name, path] = /^\/api\/v3\/repos\/([^/]+\/[^/]+)(.*)$/.exec(url.pathname) ?? [];
    const body = JSON.parse((await text(request)) || '{}');
    const query = Object.fromEntries(url.searchParams);
    const answer =
      (await repositories.get(name)?.answer(request.method, path, query, body)) ?? notFound;
    return Array.isArray(answer[1]) ? pageOf(answer[1], url) : answer;
  }

  function reply(request, response, [status, body, headers]) {
    const json = body === undefined ? '' : JSON.stringify(body);
    const etag = `W/"${createHash('sha256').update(json).digest('hex')}"`;
    const unchanged = status === 200 && request.headers['if-none-match'] === etag;
    if (unchanged) stand.limit.remaining += 1;
    response.writeHead(unchanged ? 304 : status, {
      'content-type': 'application/json; charset=utf-8',
      'x-ratelimit-limit': 5000,
      'x-ratelimit-remaining': stand.limit.remaining,
      'x-ratelimit-reset': stand.limit.resetAtSeconds,
      etag,
      ...headers,
    });
    response.end(unchanged ? undefined : json);
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, origin);
    const { authorization } = request.headers;
    const line = `${request.method} ${url.pathname.replace('/api/v3', '')}`;
    const seen = { line, authorization, status: null };
    stand.requests.push(seen);
    const intercepted = await stand.intercept(line);
    if (intercepted) reply(request, response, intercepted);
    else if (url.pathname.startsWith('/api/v3/')) {
      const answer = await answerApi(request, url);
      if ((await stand.afterActing(line)) === 'drop') response.destroy();
      else reply(request, response, answer);
    } else if (
      Buffer.from(authorization?.slice(6) ?? '', 'base64')
        .toString()
        .endsWith(`:${token}`)
    ) {
      await serveGit(root, request, response);
    } else response.writeHead(401, { 'www-authenticate': 'Basic realm="GitHub"' }).end();
    seen.status = response.statusCode;
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  /** A new repository with `files` on `main`. `clone` is someone's working tree of it. */
  async function repository(files: Record<string, string>) {
    const name = `${owner}/app${repositories.size + 1}`;
    repositories.set(name, null);
    const path = join(root, `${name}.git`);
    const clone = await makeRepository(files);
    leftovers.push(clone.path);
    await clone.git('clone', '--quiet', '--bare', '--template=', '.', path);
    const git = (...args: string[]) => clone.git(`--git-dir=${path}`, ...args);
    const api = createRepositoryApi(`${origin}/${name}`, owner, git);
    repositories.set(name, api);

    /** Someone else commits to a branch, which starts from `main` if it is new. */
    async function push(more: Record<string, string>, branch = 'main') {
      await clone
        .git('fetch', '--quiet', path, branch)
        .catch(() => clone.git('fetch', '--quiet', path, 'main'));
      await clone.git('reset', '--quiet', '--hard', 'FETCH_HEAD');
      await clone.write(more);
      const commit = await clone.commit('Their work');
      await clone.git('push', '--quiet', path, `HEAD:refs/heads/${branch}`);
      return commit;
    }
    return { ...api, name, path, url: `${origin}/${name}.git`, git, clone, push };
  }

  async function stop() {
    server.closeAllConnections();
    server.close();
    for (const folder of leftovers) await rm(folder, { recursive: true, force: true });
  }

  return Object.assign(stand, { origin, apiUrl: `${origin}/api/v3`, repository, stop });
}
