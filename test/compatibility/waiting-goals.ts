import { arenaScript, everyPhase, say } from '../harness/arena-agents';
import type { Goals } from '../harness/goals';
import { startMailServer } from '../harness/mail-server';
import { until } from '../harness/until';

/** Plans name folders in it, so it is the same wherever a stored data folder is made or opened. */
export const STORED_HOME = '/tmp/countersign-stored';

const write = 'echo 42 > answer.txt';
const done = { checks: [{ run: 'grep -qx 42 answer.txt' }] };
const longWait = { effect: 'ask', selfApproval: true, expire: '3650d' };

/** Leaves a gate of each kind open, for ten years. They need no repository and no server. */
export async function leaveGoalsWaiting(goals: Goals): Promise<void> {
  const apply = (...definitions) => goals.api().definition.apply.mutate({ definitions });
  const mail = await startMailServer();
  mail.faults.hangUpAfterData = true;
  const writer = await goals.agent(write);
  const asker = await goals.agent(
    `if grep -q Blue; then ${write}; else ${say({ question: 'Which?' })}; fi`,
  );
  const slow = await goals.agent(`if [ -e first ]; then ${write}; else touch first; fi`);
  const rivals = [];
  for (const _ of [1, 2])
    rivals.push(await goals.agent(arenaScript({ execute: write }), everyPhase));
  const gates = ['select', 'adopt', 'question', 'budget', 'action', 'unknown', 'change'];
  const rules = [
    { name: 'patience', gates, ...longWait },
    { name: 'guarded', gates: ['submit'], when: 'goal.domain == "guarded"', ...longWait },
  ];
  await apply(
    { kind: 'connection', name: 'mail', smtp: mail.smtp },
    { kind: 'policy', name: 'house', rules },
  );

  const leave = async (title: string, more = {}) => {
    const id = await goals.submit({ title, agent: writer, done, ...more });
    await goals.gate(id);
    return id;
  };
  await leave('submit', { domain: 'guarded' });
  await leave('select', { agent: undefined, arena: { agents: rivals } });
  await leave('adopt');
  await leave('question', { agent: asker });
  await leave('budget', { agent: slow, budget: { turns: 1 } });

  const adopt = [{ capability: 'email.send', with: { to: 'team@example.com', text: 'Hello' } }];
  const unknown = await leave('unknown', { connections: ['mail'], adopt });
  await goals.vote(unknown, 'approve');
  await goals.until(unknown, 'to ask', (goal) => goal.gates[0]?.kind === 'unknown');
  await mail.stop();

  const reverted = await leave('action');
  await goals.vote(reverted, 'approve');
  await goals.receipt(reverted);
  await goals.api().goal.revert.mutate({ id: reverted });
  await goals.gate(reverted);

  await apply({
    kind: 'budget',
    name: 'monthly',
    scope: 'organization',
    period: 'month',
    usd: 500,
  });
}

/** Approves or answers every gate, until no Goal is open. */
export async function finishGoals(goals: Goals): Promise<void> {
  await until(
    'every Goal to close',
    async () => {
      for (const { id, digest, kind, options } of await goals.api().gate.list.query({})) {
        const verb = kind === 'question' ? 'answer' : 'approve';
        const choice = kind === 'unknown' ? 'landed' : options[0]?.id;
        await goals.api().gate.vote.mutate({ id, digest, verb, choice, comment: 'Blue' });
      }
      return (await goals.api().goal.list.query({})).every(({ status }) => status === 'closed');
    },
    200_000,
    1000,
  );
}
