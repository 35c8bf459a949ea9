import { renameSync, writeFileSync } from 'node:fs';
import { discard } from '../checkout';
import { followHandoffs } from '../docs';
import type { Done, Refusal, Task } from '../turn';
import { counted } from '../words';
import type { Plan } from './plan';

/** Starts from the base, plans, and writes the files. `remark` ends the summary. */
export function carryOut(
  task: Task,
  makePlan: (task: Task) => Plan | Refusal,
  remark: string,
): Done | Refusal {
  const { from, to, changedPaths } = task;
  discard(changedPaths);
  const plan = makePlan(task);
  if ('cannotProceed' in plan) return plan;

  for (const [path, text] of plan.texts) {
    writeFileSync(path, text);
    console.error(`Renamed in ${path}`);
  }
  if (plan.movedTo) renameSync(plan.home, plan.movedTo);

  const sentences = [
    changedPaths.length > 0 && 'Discarded the earlier attempt.',
    `Renamed ${from}, declared in ${plan.home}, to ${to} in ${counted(plan.texts.size, 'file')}.`,
    plan.movedTo && `Moved that file to ${plan.movedTo}.`,
    followHandoffs(task),
    remark,
  ];
  return { summary: sentences.filter(Boolean).join(' ') };
}
