import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { brokenRepository, check, fix, type Goals, goalsOn } from '../harness/goals';
import { startService, type TestService } from '../harness/service';

let service: TestService;
let goals: Goals;
beforeAll(async () => {
  service = await startService();
  goals = goalsOn(service);
});
afterAll(() => service?.stop());

const text = async (id, digest) => (await goals.api().goal.text.query({ id, digest })).text;

describe('a Goal that goes well', () => {
  it('is verified, waits for a person, and lands as exactly the tree that was verified', async () => {
    const { id, repository } = await goals.mend(`${fix}; echo '{"summary":"Now 42"}'`);
    const head = await repository.git('rev-parse', 'HEAD');

    const gate = await goals.gate(id);
    expect(gate.request.checks).toEqual([{ ...check, before: 'failed', after: 'passed' }]);
    expect(gate.warnings).toEqual([]);
    expect(await text(id, gate.artifact.diff)).toContain('-41\n+42');
    expect(await repository.branches()).toBe('main');

    await repository.write({ 'later.txt': 'main moves on\n' });
    await repository.commit('Later');
    await goals.vote(id, 'approve');
    const receipt = await goals.receipt(id);

    expect(receipt.outcome).toBe('adopted');
    expect(await repository.git('rev-parse', `countersign/${id}^{tree}`)).toBe(gate.artifact.tree);
    expect(await repository.git('rev-parse', `countersign/${id}^`)).toBe(head);
    expect(await repository.git('status', '--porcelain', '--branch')).toBe('## main');
    expect(receipt.effects).toMatchObject([{ status: 'confirmed', gate: gate.id }]);
    expect(receipt.decisions).toMatchObject([{ status: 'approved', digest: gate.digest }]);
    expect(receipt.turns).toMatchObject([{ status: 'completed', sandbox: 'bubblewrap' }]);
    expect(receipt.evidence.map(({ level, passed }) => [level, passed])).toEqual([
      ['reproduced', false],
      ['declared', null],
      ['reproduced', true],
      ['accepted', true],
    ]);
  });

  it('gets a repair round with the diagnostic, and then a fallback with the failed work', async () => {
    const strong = await goals.agent(`grep -q 'got 40' && grep -qx 40 src/answer.txt && ${fix}`);
    const cheap = `if grep -q 'got 39'; then echo 40; else echo 39; fi > src/answer.txt`;
    const { id } = await goals.mend(cheap, { fallback: [strong], repairs: 1 });

    expect((await goals.gate(id)).artifact).toMatchObject({ agent: strong, turn: 3 });
  });

  it('revises at a new gate, and refuses a vote with the old digest', async () => {
    const script = `${fix}; if grep -q 'Add a note'; then echo note > NOTE; fi`;
    const { id, repository } = await goals.mend(script);
    const first = await goals.vote(id, 'revise', 'Add a note');
    const second = await goals.gate(id);
    const approve = (gate, digest) =>
      goals.api().gate.vote.mutate({ id: gate.id, digest, verb: 'approve' });

    expect(second.supersedes).toBe(first.id);
    expect(second.artifact.files.map((file) => file.path)).toEqual(['NOTE', 'src/answer.txt']);
    await expect(approve(second, first.digest)).rejects.toThrow('not what the gate');
    await expect(approve(first, first.digest)).rejects.toThrow('a newer one replaces it');
    expect(await repository.branches()).toBe('main');

    await Promise.all([approve(second, second.digest), approve(second, second.digest)]);
    const receipt = await goals.receipt(id);
    expect(receipt.outcome).toBe('adopted');
    expect(receipt.decisions.map(({ status, votes }) => [status, votes.length])).toEqual([
      ['revised', 1],
      ['approved', 1],
    ]);
  });

  it('asks a question, and goes on from its work so far with the answer', async () => {
    const script = `if grep -q 'It is 42'; then test -f draft && rm draft && ${fix};
      else touch draft; echo '{"question":"Which number?"}'; fi`;
    const { id } = await goals.mend(script);

    const asked = await goals.vote(id, 'answer', 'It is 42');
    expect(asked).toMatchObject({ kind: 'question', headline: 'Which number?' });
    expect((await goals.gate(id)).kind).toBe('adopt');
  });

  it('with no workspace reads its attachment and exports the files, marked unverified', async () => {
    const base64 = Buffer.from('三 apples\n').toString('base64');
    const { digest } = await goals.api().blob.upload.mutate({ base64 });
    const copy = `fs.copyFileSync(JSON.parse(fs.readFileSync(0)).capsule.attachments[0].path, "报告.md")`;
    const agent = await goals.agent(`node -e '${copy}'`);
    const id = await goals.submit({ agent, attach: [{ name: 'notes.txt', digest }] });

    const gate = await goals.vote(id, 'approve');
    expect(gate.warnings.join()).toContain('Unverified');
    expect((await goals.receipt(id)).outcome).toBe('adopted');
    expect(await readFile(join(service.home, 'exports', id, '报告.md'), 'utf8')).toBe(
      '三 apples\n',
    );
  });

  it('runs setup on the patched tree, and keeps what setup made out of the Artifact', async () => {
    const { id } = await goals.mend(fix, {
      workspace: { setup: 'mkdir -p built && cp src/answer.txt built/' },
      done: { checks: [{ run: 'grep -qx 42 built/answer.txt' }] },
    });

    const gate = await goals.gate(id);
    expect(gate.request.checks).toMatchObject([{ before: 'failed', after: 'passed' }]);
    expect(gate.artifact.files.map((file) => file.path)).toEqual(['src/answer.txt']);
  });

  it('is told when it edits its own check, when the checks passed already, and when a check rewrites files', async () => {
    const cheat = await goals.mend('echo true > check.sh');
    const idle = await goals.mend(fix, { done: { checks: [{ run: 'echo 7 > src/answer.txt' }] } });

    expect((await goals.gate(cheat.id)).warnings.join()).toContain('what a check runs: check.sh');
    expect((await goals.gate(idle.id)).warnings.join()).toMatch(
      /passed before the change too.*rewrote src\/answer.txt/,
    );
  });

  it('takes a repository by URL, fills templates as plain text, and keeps one Goal a key', async () => {
    const repository = await brokenRepository();
    const summary = '$(touch owned) ${{ goal.id }}';
    const goal = {
      agent: await goals.agent(`${fix}; echo '${summary}'`),
      workspace: { git: `file://${repository.path}` },
      adopt: [
        { capability: 'git.branch', with: { branch: 'fix', message: '${{ artifact.summary }}' } },
      ],
    };
    const [id, again] = await Promise.all([goals.submit(goal, 'k'), goals.submit(goal, 'k')]);
    expect(again).toBe(id);

    await goals.vote(id, 'approve');
    expect((await goals.receipt(id)).outcome).toBe('adopted');
    expect(await repository.git('log', '-1', '--format=%s', 'fix')).toBe(summary);
  });

  it('is snapshotted right whatever the agent does to git, and none of it runs outside', async () => {
    const marker = join(service.home, 'escaped');
    const script = `${fix}; git commit -qam mine; echo more > more.txt
      printf '#!/bin/sh\\ntouch ${marker}\\n' > .git/run; chmod +x .git/run; mkdir -p .git/hooks
      for hook in post-index-change reference-transaction pre-push; do cp .git/run .git/hooks/$hook; done
      echo '* -diff filter=evil' > .gitattributes
      git config filter.evil.clean .git/run; git config core.fsmonitor .git/run`;
    const { id, repository } = await goals.mend(script);

    const gate = await goals.vote(id, 'approve');
    expect((await goals.receipt(id)).outcome).toBe('adopted');
    expect(await text(id, gate.artifact.diff)).toContain('-41\n+42');
    expect(await repository.git('diff', '--name-only', 'main', `countersign/${id}`)).toBe(
      '.gitattributes\nmore.txt\nsrc/answer.txt',
    );
    expect(existsSync(marker)).toBe(false);
  });
});

describe('an adoption', () => {
  it('never overwrites a branch that appeared while the gate waited, and the change can be rescued', async () => {
    const { id, repository } = await goals.mend(`${fix}; printf 'a\\0b' > data.bin`);
    await goals.gate(id);
    await repository.git('branch', `countersign/${id}`);

    await goals.vote(id, 'approve');
    const receipt = await goals.receipt(id);
    expect(receipt).toMatchObject({ outcome: 'failed', effects: [{ status: 'failed' }] });
    expect(await repository.git('diff', 'main', `countersign/${id}`)).toBe('');

    await repository.write({
      'rescue.patch': `${(await service.cli(['goal', 'diff', id])).stdout}\n`,
    });
    await repository.git('apply', 'rescue.patch');
    expect(await readFile(join(repository.path, 'data.bin'), 'utf8')).toBe('a\0b');
  });

  it('whose target moved while its gate waited is asked again, as a branch, and says why', async () => {
    const { id, repository } = await goals.mend(fix, { adopt: [{ capability: 'git.apply' }] });
    await goals.gate(id);
    await repository.commit('HEAD moves on');
    const first = await goals.vote(id, 'approve');

    const gate = await goals.vote(id, 'approve');
    expect(gate.supersedes).toBe(first.id);
    expect(gate.request.plan.steps).toMatchObject([{ capability: 'git.branch' }]);
    expect(gate.warnings.join()).toMatch(/target moved.*not possible now/);
    expect(await goals.receipt(id)).toMatchObject({
      outcome: 'adopted',
      effects: [{ status: 'failed' }, { status: 'confirmed' }],
    });
  });

  it('is partial when a later step fails, and a revert takes back what landed', async () => {
    const adopt = [{ capability: 'git.branch' }, { capability: 'git.apply' }];
    const { id, repository } = await goals.mend(fix, { adopt });
    await goals.gate(id);
    await repository.write({ 'src/answer.txt': 'my own edit\n' });
    await goals.vote(id, 'approve');
    const first = await goals.receipt(id);
    expect(first.outcome).toBe('partial');
    expect(first.effects.map((effect) => effect.status)).toEqual(['confirmed', 'failed']);

    await goals.api().goal.revert.mutate({ id });
    expect((await goals.vote(id, 'reject')).kind).toBe('action');
    expect(await goals.receipt(id)).toMatchObject({ outcome: 'rejected', follows: first.digest });
    expect(await repository.branches()).toContain(id);

    await goals.api().goal.revert.mutate({ id });
    await goals.vote(id, 'approve');
    expect(await goals.receipt(id)).toMatchObject({ outcome: 'reverted', follows: first.digest });
    expect(await repository.branches()).toBe('main');
    expect(await readFile(join(repository.path, 'src/answer.txt'), 'utf8')).toBe('my own edit\n');
    expect(await goals.show(id)).toMatchObject({ outcome: 'partial', reverted: true });
    await expect(goals.api().goal.revert.mutate({ id })).rejects.toThrow('reverted already');
  });
});
