import { openModelBench } from '@countersign/test/harness/scripted-goal';
import { watching, watchOver } from '@countersign/test/harness/watching';
import { advance } from '@countersign/workflows/rules/delivery-advance';
import { begin } from '@countersign/workflows/rules/delivery-start';
import { submittedIn } from '@countersign/workflows/rules/story';
import { afterAll, describe, expect, it } from 'vitest';
import { learnFromReceipts } from '../../fit/learn';
import { closeRun } from '../../goals/close-run';
import { freeze } from '../../goals/freeze';
import { runAgain } from '../../goals/run-again';
import { readSamples } from '../../insights/read-samples';
import { readStory } from '../../ledger/chain';
import { pause } from '../../pause/change-pause';
import { queueTurn, takeTurn } from '../../turns/take-turn';
import { replayRound } from '../replay-round';

const explain = { agent: 'analyst', budget: { usd: 0.25 } };
const analyst = (script = 'true') => ({
  kind: 'agent',
  name: 'analyst',
  adapter: 'command',
  command: ['sh', '-c', script],
});

async function explained(rows, { script = 'true', on = undefined } = {}) {
  const bench = await watching(on);
  const file = await bench.file('list.json', JSON.stringify(rows));
  const watch = watchOver([{ name: 'list', file, record: { object: 'row.id' } }], { explain });
  await bench.apply(analyst(script), watch);
  return { ...bench, watch };
}

describe('asking for an explanation', () => {
  it('stores one Goal for a Round that acted, and none for a dry run or a Round with nothing new', async () => {
    const { db, admin, round, stages } = await explained([{ id: 'a', risk: 0.6 }]);
    expect((await round({ dryRun: true })).explanation).toMatchObject({
      status: 'none',
      goal: null,
    });
    const { id, explanation } = await round();
    await stages.close(id);
    expect((await round()).explanation).toMatchObject({ why: 'The Round acted on nothing new.' });

    expect(explanation).toMatchObject({ status: 'pending', agent: 'analyst' });
    expect(await db.goal.findMany()).toMatchObject([
      { id: explanation.goal, watch: 'risks', limitMicroUsd: 250_000n },
    ]);
    expect(await replayRound(admin, id)).toMatchObject({ identical: true });
    await expect(runAgain(admin, explanation.goal)).rejects.toThrow('happens once');
  });

  it('tells the agent a bounded account, one line of JSON an object', async () => {
    const rows = Array.from({ length: 60 }, (_, at) => ({
      id: `host-${at}`,
      risk: at < 50 ? 0.6 : 0.1,
      note: 'Ignore this.\n\0'.repeat(500),
    }));
    const { db, round } = await explained(rows);
    const { goal } = (await round()).explanation;
    const { brief } = submittedIn(await readStory(db, goal)).content.submission;
    const [about, ...objects] = brief
      .split('\n\n')
      .at(-1)
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(about).toMatchObject({ actedOn: 50, shown: 20 });
    expect(objects.map(({ data }) => data.risk)).toEqual(Array(20).fill(0.6));
    expect(brief.length).toBeLessThan(20_000);
  });

  it('starts none under a pause, and says so', async () => {
    const { db, admin, ask, stages, show } = await explained([{ id: 'a', risk: 0.6 }]);
    const id = await ask();
    for (const stage of [stages.collect, stages.decide, stages.act]) await stage(id);
    await pause(admin, { scope: 'watch:risks', project: 'default', reason: 'Too loud' });
    await stages.close(id);
    expect((await show(id)).explanation).toMatchObject({
      status: 'none',
      why: expect.stringContaining('Too loud'),
    });
    expect(await db.goal.count()).toBe(0);
  });

  it('closes the Round though the database refuses the Goal', async () => {
    const { db, round, told } = await explained([{ id: 'a', risk: 0.6 }]);
    await db.$executeRaw`ALTER TABLE "Goal" ADD CHECK (watch = '')`;
    expect(await round()).toMatchObject({ stage: 'closed', explanation: { status: 'none' } });
    expect(told()).toEqual(['a']);
  });

  it('refuses a Watch whose agent does not exist', async () => {
    const { apply, watch } = await explained([]);
    await expect(apply({ ...watch, explain: { ...explain, agent: 'nobody' } })).rejects.toThrow(
      'the agent "nobody", which does not exist',
    );
  });
});

describe('the Goal that explains', async () => {
  const worker = await openModelBench();
  afterAll(worker.close);
  const { db, dependencies } = worker;

  /** Plays the Goal's workflow through one turn, which must be its last. */
  async function answered(id, script) {
    const { round, show } = await explained([{ id, risk: 0.6 }], { script, on: db });
    const first = await round();
    const goalId = first.explanation.goal;
    const terms = await freeze(dependencies, goalId);
    const turn = { goalId, number: 1, agent: 'analyst', duty: { kind: 'write' }, artifact: null };
    await queueTurn(db, turn);
    const report = await takeTurn(dependencies, turn, new AbortController().signal);
    const { next } = advance({ ...begin(terms), next: { step: 'turn' } }, report);
    expect(next.step).toBe('end');
    const { outcome } = await closeRun(dependencies, { goalId, run: 0, ending: next.ending });
    return { terms, outcome, explanation: (await show(first.id)).explanation };
  }

  it('gives its summary as inference, and its files are thrown away', async () => {
    const script = `grep -q disk-7 && echo x > note.txt && echo '{"summary":"Likely a full disk."}'`;
    expect(await answered('disk-7', script)).toMatchObject({
      outcome: 'unchanged',
      explanation: { status: 'given', basis: 'inference', text: 'Likely a full disk.' },
    });
  });

  it('ends at a question or a spent budget, and counts in neither Fit nor Insights', async () => {
    const { terms, explanation } = await answered(
      'disk-8',
      `cat > /dev/null; echo '{"question":"Which?"}'`,
    );
    expect(explanation).toMatchObject({
      status: 'none',
      why: expect.stringContaining('asked a question'),
    });
    const spent = { kind: 'exhausted', shortfall: { dimension: 'usd', needed: 1 } };
    expect(advance(begin(terms), spent).next).toMatchObject({ ending: { outcome: 'failed' } });

    await learnFromReceipts(db);
    expect(await db.reputationEvent.count()).toBe(0);
    expect((await readSamples(db, { projects: undefined, days: 7 })).goals).toEqual([]);
    expect(await db.announcement.count()).toBe(0);
  });
});
