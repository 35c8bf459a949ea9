import { openDatabase } from '@countersign/prisma/client';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { startGitHub } from '../harness/github';
import { goalsOn } from '../harness/goals';
import { startService } from '../harness/service';

/** The tables in which the text occurs. A blob's bytes are shown in hex. */
async function tablesHolding(databaseUrl: string, text: string) {
  const db = openDatabase(databaseUrl);
  onTestFinished(() => db.$disconnect());
  const holding = [];
  for (const {
    name,
  } of await db.$queryRaw`SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'`) {
    const rows = await db.$queryRawUnsafe(
      `SELECT 1 FROM "${name}" t WHERE strpos(t::text, $1) > 0 OR strpos(t::text, $2) > 0 LIMIT 1`,
      text,
      Buffer.from(text).toString('hex'),
    );
    if (rows.length > 0) holding.push(name);
  }
  return holding;
}

it('opens one pull request on a private repository despite kill -9, and signs for its merge', async () => {
  const github = await startGitHub();
  onTestFinished(() => github.stop());
  const env = { HUB_TOKEN: github.token, COUNTERSIGN_GITHUB_POLL_SECONDS: '0.5' };
  const service = await startService({ env });
  onTestFinished(() => service.stop());
  const goals = goalsOn(service);
  const repo = await github.repository({ answer: '41\n' });
  const hub = { url: github.apiUrl, token: { env: 'HUB_TOKEN' } };
  await goals
    .api()
    .definition.apply.mutate({ definitions: [{ kind: 'connection', name: 'hub', github: hub }] });
  const opening = `POST /repos/${repo.name}/pulls`;
  let restarted = null;
  github.afterActing = async (line) => {
    if (line !== opening) return;
    restarted ??= service.kill('worker');
    await restarted;
  };

  const id = await goals.submit({
    agent: await goals.agent('echo 42 > answer; cat .git/config >&2; env >&2'),
    connections: ['hub'],
    workspace: { git: repo.url },
    done: { checks: [{ name: 'answer', run: 'grep -x 42 answer' }] },
    adopt: [{ capability: 'github.pullRequest', with: { branch: 'fix' } }],
  });
  await goals.vote(id, 'approve');
  const first = await goals.receipt(id);

  expect(restarted).not.toBeNull();
  const [pull] = repo.pulls();
  expect(github.requests.filter(({ line }) => line === opening)).toHaveLength(1);
  expect(first).toMatchObject({
    outcome: 'adopted',
    effects: [{ status: 'confirmed', output: { url: pull.html_url } }],
  });
  expect(pull.body).toContain(`${service.url}/goals/${id}/receipt`);
  expect(pull.body).toMatch(/Reproduced[\s\S]*Passed: `answer`[\s\S]*Accepted[\s\S]*approved it/);

  await repo.merge(pull);
  const goal = await goals.until(id, 'to be followed up', ({ receipts }) => receipts.length > 1);

  expect(goal.receipts.map(({ outcome }) => outcome)).toEqual(['adopted', 'merged']);
  expect(await goals.receipt(id)).toMatchObject({
    follows: first.digest,
    pullRequest: {
      by: 'maria',
      mergeCommit: await repo.git('rev-parse', 'main'),
      headIsOurs: true,
    },
  });
  expect((await service.cli(['audit', 'verify'])).exitCode).toBe(0);

  expect(await tablesHolding(service.databaseUrl, pull.html_url)).toContain('Blob');
  const basic = github.requests
    .find(({ line }) => line.endsWith('git-receive-pack'))
    .authorization.slice(6);
  for (const secret of [github.token, basic]) {
    expect(await tablesHolding(service.databaseUrl, secret)).toEqual([]);
    expect(service.output()).not.toContain(secret);
    const search = await execa('grep', ['-rlF', '-D', 'skip', '-f', '-', service.home], {
      input: secret,
      reject: false,
    });
    expect(search.stdout).toBe('');
  }
  // Had the agent seen the token, the scrubber would have left this in its place.
  expect(await tablesHolding(service.databaseUrl, '[secret]')).toEqual([]);
});
