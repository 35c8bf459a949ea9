import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { define } from '@countersign/test/harness/goal-at-gate';
import { kernelBench } from '@countersign/test/harness/kernel-bench';
import { startMailServer } from '@countersign/test/harness/mail-server';
import { approveAndTake } from '@countersign/test/harness/take-plan';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { planEffect } from '../../effects/plan-effect';
import { openGate } from '../../gates/open-gate';
import { withGoal } from '../../goals/lock-goal';
import { record } from '../../ledger/chain';
import { digestOfBytes } from '../../ledger/digest';
import { textIn } from './artifact-files';
import { renderMarkdown } from './render-markdown';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

async function mailing({ goal = {}, password = 'open sesame' } = {}) {
  const server = await startMailServer({ password: 'open sesame' });
  onTestFinished(server.stop);
  const smtp = { ...server.smtp, user: 'me', password: { env: 'SMTP_PASSWORD' } };
  const connect = (more = {}) =>
    define(db, { kind: 'connection', name: 'mail', smtp: { ...smtp, ...more } });
  await connect();
  const bench = await kernelBench(db, {
    goal: { connections: ['mail'], ...goal },
    env: { SMTP_PASSWORD: password },
  });
  const plan = (input = {}) =>
    bench.commit([
      { capability: 'email.send', input: { to: 'ana@example.com', text: 'Hi', ...input } },
    ]);
  const take = ({ commit }) => approveAndTake(bench, commit);
  return { server, bench, connect, plan, take, send: async (input) => take(await plan(input)) };
}

/** Publishes the files as a verified Artifact, as the workflow would. */
async function publish({ dependencies, goal, goalId }, files) {
  const folder = join(dependencies.env.HOME, 'checkout');
  const checkout = await dependencies.workspaces.checkout(
    { goalId, base: goal.base, artifact: null },
    folder,
  );
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  await symlink('report.md', join(folder, 'link.md'));
  const { kind: _, ...snapshot } = await checkout.snapshot();
  const artifact = {
    version: 1,
    type: 'file',
    agent: 'a',
    turn: 1,
    summary: '',
    baseTree: goal.base.tree,
    ...snapshot,
  };
  return withGoal(db, goalId, async (tx) => {
    const digest = await record(tx, goalId, 0, { type: 'artifact.published', content: artifact });
    const content = {
      version: 1,
      artifact: digest,
      tree: artifact.tree,
      passed: true,
      checks: [],
      failures: [],
      editedTests: [],
    };
    await record(tx, goalId, 0, { type: 'tree.verified', content });
    return { digest, artifact };
  });
}

it('mails a report once, exactly as it was signed, and only files of the Artifact', async () => {
  const given = {
    to: ['ana@example.com'],
    cc: 'bo@example.com',
    file: 'report.md',
    attach: ['data/größe.csv'],
  };
  const { server, bench } = await mailing({
    goal: { title: 'Weekly résumé', adopt: [{ capability: 'email.send', with: given }] },
  });
  const { dependencies, goal, goalId } = bench;
  const table = 'a,b\n1,2\r\n';
  const { digest, artifact } = await publish(bench, {
    'report.md': '# Sales\n\n.\n\nUp **4%**.\n',
    'data/größe.csv': table,
    'empty.md': '',
  });

  const plan = await planEffect(dependencies, {
    goalId,
    purpose: { kind: 'adopt', artifact: digest },
  });
  const { status, step } = await approveAndTake(
    bench,
    await openGate(db, { goalId, matter: { kind: 'adopt', plan } }),
  );

  expect(status).toBe('acknowledged');
  expect(step.input.attachments).toEqual([
    { path: 'data/größe.csv', bytes: 9, digest: digestOfBytes(table) },
  ]);
  expect(step.input.html).toContain('<strong>4%</strong>');
  expect(step.preview).toMatch(
    /To: ana@example.com\nCc: bo@example.com\nSubject: Weekly résumé\nAttached: .*\n\n# Sales/,
  );
  const { subject, text, html } = step.input;
  expect(server.mails).toMatchObject([
    { recipients: ['ana@example.com', 'bo@example.com'], subject, text, html },
  ]);
  expect(
    server.mails[0].attachments.map(({ filename, content }) => [filename, String(content)]),
  ).toEqual([['größe.csv', table]]);

  const writer = (await dependencies.catalogs.open(goal)).get('email.send');
  const refusals = {
    '/report.md': 'inside the Artifact',
    '../report.md': 'inside the Artifact',
    'link.md': 'no regular file',
    'gone.md': 'The agent wrote: data',
    'empty.md': 'is empty',
  };
  for (const [file, words] of Object.entries(refusals)) {
    await expect(writer.plan({ ...given, file }, false, { goal, artifact })).rejects.toThrow(words);
  }
});

describe("as an agent's own plan", () => {
  it('takes plain text, and no way to add a header, a sender or a file', async () => {
    const { server, plan, send } = await mailing();
    const refused = [
      { to: 'ana@example.com\r\nBcc: eve@example.com' },
      { to: 'ana@example.com\n' },
      { to: ['ana@example.com, eve@example.com'] },
      { from: 'boss@example.com' },
      { attach: ['report.md'] },
      { html: '<b>Hi</b>' },
    ];
    for (const input of refused) expect(await plan(input)).toHaveProperty('diagnostics');

    const { step } = await send({ subject: 'Hi\r\nBcc: eve@example.com =?utf-8?q?x?=' });

    expect(step.input.subject).toBe('Hi Bcc: eve@example.com = ?utf-8?q?x?=');
    expect(server.mails).toMatchObject([
      { recipients: ['ana@example.com'], subject: step.input.subject, html: false },
    ]);
  });

  it('says which recipients were refused, and fails if all were', async () => {
    const { server, send } = await mailing();
    server.unknown.add('gone@example.com');

    expect(await send({ to: ['ana@example.com', 'gone@example.com'] })).toMatchObject({
      status: 'acknowledged',
      detail: expect.stringContaining(
        'ana@example.com only. It was NOT sent to gone@example.com (550',
      ),
      output: { accepted: ['ana@example.com'], refused: [{ address: 'gone@example.com' }] },
    });
    expect(await send({ to: 'gone@example.com' })).toMatchObject({ status: 'failed' });
    expect(server.mails).toHaveLength(1);
  });

  it('fails if it surely sent nothing', async () => {
    const { server, connect, plan, take, send } = await mailing({ password: 'the wrong word' });
    const failed = (words) => ({ status: 'failed', detail: expect.stringContaining(words) });

    expect(await send()).toMatchObject(failed('Wrong password: [secret]'));
    const approved = await plan({ text: 'From whom?' });
    await connect({ from: 'other@example.com' });
    expect(await take(approved)).toMatchObject(failed('sends as other@example.com'));
    await server.stop();
    expect(await send({ text: 'Anyone?' })).toMatchObject(failed('Nothing was sent'));
    expect(server.mails).toEqual([]);
  });

  it('is unknown, and is not sent again, if the server hangs up after the message', async () => {
    const { server, send } = await mailing();
    server.faults.hangUpAfterData = true;

    expect(await send()).toMatchObject({
      status: 'unknown',
      detail: expect.stringContaining('did not say whether'),
    });
    expect(server.mails).toHaveLength(1);
  });
});

it('renders Markdown that runs nothing and fetches nothing', () => {
  const html = renderMarkdown(
    [
      '<img src="https://example.com/a.png"><script>alert(1)</script>',
      '![a "chart" <b>](https://example.com/b.png "x > y") ![][ref] [go](javascript:alert(1)) [far](//example.com)',
      '[ref]: https://example.com/c.png',
      '| a |\n|---|\n| [site](https://example.com/) |',
      '- [x] done',
    ].join('\n\n'),
  );

  expect(html).not.toMatch(/<(img|script|input|b)\b/);
  expect(html.match(/(href|src)="[^"]*"/g)).toEqual(['href="https://example.com/"']);
  expect(html).toMatch(/&lt;script&gt;.*\[image: a &quot;chart.*<table.*☑ done/s);
});

it('reads a body with a byte order mark, and refuses one that is not text', () => {
  expect(textIn(Buffer.from('\uFEFFcafé'), 'a')).toBe('café');
  expect(textIn(Buffer.from('\uFEFFcafé', 'utf16le'), 'a')).toBe('café');
  expect(() => textIn(Buffer.from('café', 'latin1'), 'a.txt')).toThrow('a.txt is not UTF-8');
});
