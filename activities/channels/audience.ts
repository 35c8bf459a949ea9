import type { Transaction } from '@countersign/prisma/client';
import type { Notice } from '@countersign/workflows/protocol/notice';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { type Right, whyNot } from '@countersign/workflows/rules/rights';
import { describeGate, whoCanDecide, whoCanRescue } from '../gates/deciders';
import { listActors } from '../people/actor';
import { projectThatHears } from './announce';

/** The people whom a notice concerns, by the rights that they have now. */
export async function audienceOf(db: Transaction, notice: Notice): Promise<Person[]> {
  const having = async (right: Right): Promise<Person[]> => {
    const project = projectThatHears(notice.project);
    const actors = await listActors(db, project);
    return actors.filter((actor) => !whyNot(actor, right, project)).map(({ person }) => person);
  };
  switch (notice.type) {
    case 'gate.opened':
      return whoCanDecide(db, notice.gateId);
    case 'gate.reminded':
    case 'gate.escalated': {
      const { gateId } = notice;
      const people = [...(await whoCanDecide(db, gateId)), ...(await whoCanRescue(db, gateId))];
      return [...new Map(people.map((person) => [person.id, person])).values()];
    }
    case 'gate.decided': {
      const { requester } = await describeGate(db, notice.gateId);
      return (await having('read')).filter(({ id }) => id === requester.id);
    }
    case 'goal.closed': {
      const { requesterId } = await db.goal.findUniqueOrThrow({ where: { id: notice.goalId } });
      return (await having('read')).filter(({ id }) => id === requesterId);
    }
    case 'playbook.paused': {
      const admins = new Set((await having('administer')).map(({ id }) => id));
      return (await having('read')).filter(({ id }) => id === notice.ownerId || admins.has(id));
    }
    case 'watch.reported':
    case 'watch.digest':
    case 'watch.alarm':
      return having('operate');
    default:
      return having('administer');
  }
}
