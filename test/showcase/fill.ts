import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AppRouter } from '@countersign/console/server/router';
import { createTRPCClient, httpLink } from '@trpc/client';
import { startMailServer } from '../harness/mail-server';
import { codeOf } from '../harness/people';
import { makeRepository } from '../harness/repository';
import { startScriptedModel } from '../harness/scripted-model';
import { until } from '../harness/until';
import { agents, definitionsFor, OUTPUT_TOKENS } from './definitions';
import { arena, bugfix, page, question, report } from './goals';
import { files } from './shop.mjs';

const AT_ONCE = 3;
const PATIENCE_MS = 600_000;

export type Showcase = Awaited<ReturnType<typeof openShowcase>>;

/** Gives a running service a shop, scripted agents, people and rules. Its Goals really run. */
export async function openShowcase({ url, home }: { url: string; home: string }) {
  const clientOf = (token: string) =>
    createTRPCClient<AppRouter>({
      links: [httpLink({ url: `${url}/api/trpc`, headers: { authorization: `Bearer ${token}` } })],
    });
  const api = clientOf(readFileSync(join(home, 'owner-token'), 'utf8').trim());
  const model = await startScriptedModel(() => ({ usage: { output: OUTPUT_TOKENS } }));
  const mail = await startMailServer();
  const repository = await makeRepository(files);
  // No Watch may read from the service's own folder.
  const feeds = await mkdtemp(join(tmpdir(), 'countersign-feeds-'));
  const advisories = join(feeds, 'advisories.csv');
  const far = {
    modelUrl: model.urlFor('openai'),
    smtp: mail.smtp,
    advisories,
    repository: repository.path,
  };
  await api.definition.apply.mutate({ definitions: definitionsFor(far) });

  async function person(email: string, role, groups: string[] = []) {
    const { link } = await api.user.add.mutate({ email, role, groups });
    const { token } = await api.auth.login.mutate({ code: codeOf(link) });
    return { email, token, api: clientOf(token) };
  }
  const people = {
    payments: await person('payments@example.com', 'approver', ['owners']),
    platform: await person('platform@example.com', 'approver', ['owners']),
    support: await person('support@example.com', 'operator'),
    auditor: await person('auditor@example.com', 'viewer'),
  };

  const settled = (id: string) =>
    until(
      `${id} to wait or close`,
      () => api.goal.show.query({ id }).then((goal) => goal.status !== 'running' && goal),
      PATIENCE_MS,
      600,
    );

  /** Answers the Goal once it waits or has closed. `kind` is one of `./goals`. */
  async function start(kind, n = 0) {
    const goal = { kind: 'goal', ...kind(repository.path, n) };
    return settled((await people.support.api.goal.submit.mutate({ goal })).id);
  }

  async function decide(goal, n: number): Promise<void> {
    let [now, verb] = [goal, ['reject', 'revise'][n % 13] ?? 'approve'];
    for (let votes = 0; now.status !== 'closed'; votes += 1) {
      const { id, digest, kind, options } = now.gates[0];
      const voter = (n + votes) % 2 ? people.payments : people.platform;
      const choice = kind === 'select' ? await winnerOf(id, options) : undefined;
      if (choice) verb = 'approve';
      await voter.api.gate.vote.mutate({ id, digest, verb, choice, comment: comments[verb] });
      [now, verb] = [await settled(goal.id), 'approve'];
    }
  }

  async function winnerOf(id: string, options): Promise<string> {
    const { proposals } = (await api.gate.show.query({ id })).arena;
    return (proposals.find(({ trial }) => trial?.passed) ?? options[0]).id;
  }

  async function holdRounds(): Promise<void> {
    const rows = [
      'ADV-101,A crafted upload runs code in the image parser,9.8',
      'ADV-102,The mailer lets a name add a header,6.1',
      'ADV-103,The logger prints its own version,2.0',
    ];
    for (const count of [1, 2, 0, 3, 3]) {
      const lines = ['id,title,cvss', ...rows.slice(0, count)];
      await (count ? writeFile(advisories, lines.join('\n')) : rm(advisories));
      const { id } = await api.watch.run.mutate({ name: 'advisories' });
      const closed = async () => (await api.watch.progress.query({ id })).closedAt;
      await until('the Round to close', closed, PATIENCE_MS);
    }
  }

  return {
    api,
    people,
    mail,
    repository,
    feeds,
    start,
    /** Leaves `waiting` Goals at gates of every kind, and then runs `closed` more to their end. */
    async fill({ closed, waiting }: { closed: number; waiting: number }): Promise<void> {
      await inTurn(agents.length, async (n) => {
        await settled((await api.agent.certify.mutate({ name: agents[n].name, usd: 5 })).id);
      });
      await holdRounds();
      await inTurn(waiting, (n) => start([arena, report, question][n] ?? bugfix, n));
      await inTurn(closed, async (n) => decide(await start(kindOf(n), n >> 1), n));
    },
    async close(): Promise<void> {
      await Promise.all([model.stop(), mail.stop(), repository.remove()]);
      await rm(feeds, { recursive: true, force: true });
    },
  };
}

const comments = {
  approve: 'Read it, and it does what the brief asks.',
  reject: 'We will do this another way.',
  revise: 'Say in a comment why it is needed.',
};

function kindOf(n: number) {
  if (n % 50 === 24) return arena;
  if (n % 10 === 5) return report;
  return n % 2 ? page : bugfix;
}

async function inTurn(count: number, work: (n: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const lane = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
}
