import { runSql } from '@countersign/prisma/sql';
import { addColleague } from '../../harness/colleague';
import { goalsOn } from '../../harness/goals';
import type { TestService } from '../../harness/service';

const ask = (name: string, more: object) => ({
  name,
  gates: ['adopt'],
  when: `goal.title.startsWith("${name}")`,
  effect: 'ask',
  ...more,
});

// What the viewer cannot decide is due first, so it all stands before the first row that they see.
const rules = [
  ask('Legal', { approvers: ['group:legal'], expire: '2d' }),
  ask('Own', { selfApproval: false, expire: '2d' }),
  ask('Signed', { quorum: 2, expire: '2d' }),
  ask('Second', { quorum: 2 }),
];

/** The share of the open gates that the viewer can decide. */
export const DECIDABLE = 2 / 5;

/** Each open gate gets copies with an id, a digest, content and a deadline of their own, and its votes. */
function cloning(copies: number): string {
  return `
    CREATE TEMPORARY TABLE clones AS
    SELECT g AS gate, g.id || '_' || n AS id, n,
      convert_to(replace(convert_from(b.bytes, 'UTF8'), g.id, g.id || '_' || n), 'UTF8') AS bytes
    FROM "Gate" g JOIN "Blob" b ON b.digest = g.content, generate_series(1, ${copies}) n
    WHERE g.status = 'open';

    INSERT INTO "Blob" (digest, bytes)
    SELECT 'sha256:' || encode(sha256(bytes), 'hex'), bytes FROM clones;

    INSERT INTO "Gate" SELECT copy.* FROM clones, jsonb_populate_record(gate, jsonb_build_object(
      'id', id,
      'digest', 'sha256:' || encode(sha256(convert_to(id, 'UTF8')), 'hex'),
      'content', 'sha256:' || encode(sha256(bytes), 'hex'),
      'expiresAt', (gate)."expiresAt" + n * interval '1 second')) copy;

    INSERT INTO "Vote" SELECT copy.* FROM clones JOIN "Vote" v ON v."gateId" = (gate).id,
      jsonb_populate_record(v, jsonb_build_object('gateId', clones.id)) copy;

    ANALYZE;`;
}

/** Really opens five gates, and clones them until `total` are open. Answers the viewer. */
export async function fillInbox(service: TestService, total: number) {
  const goals = goalsOn(service);
  const viewer = await addColleague(service, 'viewer');
  const other = await addColleague(service, 'other', ['legal']);
  const agent = await goals.agent('echo Done > note.md');
  await goals
    .api()
    .definition.apply.mutate({ definitions: [{ kind: 'policy', name: 'house', rules }] });

  async function open(title: string, requester, voter?): Promise<void> {
    const goal = await requester.goal.submit.mutate({ goal: { kind: 'goal', title, agent } });
    const { id, digest } = await goals.gate(goal.id);
    await voter?.gate.vote.mutate({ id, digest, verb: 'approve' });
  }
  const opened = await Promise.all([
    open('Legal must read this', goals.api()),
    open('Own work of the viewer', viewer.api),
    open('Signed by the viewer', goals.api(), viewer.api),
    open('Second signature wanted', goals.api(), other.api),
    open('Any approver will do', goals.api()),
  ]);
  await runSql(service.databaseUrl, cloning(total / opened.length - 1));
  return viewer;
}
