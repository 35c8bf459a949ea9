import { castVote } from '@countersign/activities/gates/cast-vote';
import { showGate } from '@countersign/activities/gates/show-gate';
import type { Database } from '@countersign/prisma/client';
import { callerWith, define, goalAtGate } from './goal-at-gate';

let projects = 0;

/** A project of its own, with an admin and a policy, so that tests can share one database. */
export async function governed(db: Database, ...rules: object[]) {
  projects += 1;
  const project = `project-${projects}`;
  await db.project.create({ data: { name: project } });
  const admin = await callerWith(db, 'admin', project);
  const setRules = (...all: object[]) =>
    define(db, {
      kind: 'policy',
      project,
      name: 'house',
      rules: all.map((rule) => ({ gates: ['adopt'], effect: 'ask', ...rule })),
    });
  await setRules(...rules);
  return {
    project,
    admin,
    setRules,
    approver: (...groups: string[]) => callerWith(db, 'approver', project, groups),
    goal: () => goalAtGate(db, { project, requester: admin }),
    async vote(caller, id: string, verb = 'approve') {
      const { digest } = await showGate(admin, id);
      await castVote(caller, { id, digest, verb, comment: '' });
    },
  };
}
