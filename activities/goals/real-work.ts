import type { GoalRow, Prisma } from '@countersign/prisma/client';

/** A Watch starts every other Goal through a Playbook. */
export function explainsARound({ watch, playbook }: GoalRow): boolean {
  return watch !== '' && playbook === '';
}

/** Neither an agent's evaluation nor a Round's explanation is part of anyone's record or figures. */
export const REAL_WORK: Prisma.GoalWhereInput = {
  certification: null,
  NOT: { watch: { not: '' }, playbook: '' },
};
