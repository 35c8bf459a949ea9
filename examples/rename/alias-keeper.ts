// A program, not a model: it renames by syntax, and goes on exporting the old name, as deprecated.
import { challenger } from './objections';
import { withAlias } from './syntax/alias';
import { carryOut } from './syntax/carry-out';
import { type Plan, planRename } from './syntax/plan';
import { type Refusal, type Task, takeTurn } from './turn';
import { counted, some } from './words';

await takeTurn({
  propose(task) {
    const { from, to } = task;
    const plan = planWithAliases(task);
    if ('cannotProceed' in plan) return plan;
    return {
      approach:
        `Rename and keep an alias: change ${from} to ${to} in ${counted(plan.texts.size, 'file')}, and go ` +
        `on exporting ${from}, marked as deprecated, from ${some(plan.aliased)}.`,
      assumptions: [`Code outside this repository may import ${from}.`],
      risks: ['Someone has to remove the alias later.'],
    };
  },
  challenge: challenger(['droppedExport', 'changedLookAlike', 'changedString', 'keptAlias']),
  execute: (task) =>
    carryOut(task, planWithAliases, `${task.from} is still exported, as a deprecated alias.`),
});

function planWithAliases(task: Task): (Plan & { aliased: string[] }) | Refusal {
  // Others may import the file by its path, so that stays too.
  const plan = planRename(task, 'stays');
  if ('cannotProceed' in plan) return plan;
  const aliased: string[] = [];
  for (const [path, text] of plan.texts) {
    const kept = withAlias(path, text, task);
    if (kept === null) continue;
    plan.texts.set(path, kept);
    aliased.push(path);
  }
  if (aliased.length > 0) return { ...plan, aliased };
  return { cannotProceed: `No file exports ${task.from} by name, so there is no alias to keep.` };
}
