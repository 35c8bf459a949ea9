// A program, not a model: it parses the code, and renames only what stands for one declaration.
import { challenger } from './objections';
import { carryOut } from './syntax/carry-out';
import { type Plan, planRename } from './syntax/plan';
import { type Refusal, type Task, takeTurn } from './turn';
import { counted } from './words';

await takeTurn({
  propose(task) {
    const { from, to } = task;
    const plan = planClean(task);
    if ('cannotProceed' in plan) return plan;
    const move = plan.movedTo ? ` Move that file to ${plan.movedTo}.` : '';
    return {
      approach:
        `A clean rename: follow imports and scopes from the declaration in ${plan.home}, and change ` +
        `${from} to ${to} in ${counted(plan.texts.size, 'file')}.${move} Strings stay, and no alias is left.`,
      assumptions: [`All the code that uses ${from} is in this repository.`],
      risks: ['I do not see a use through a computed name.'],
    };
  },
  challenge: challenger(['changedString', 'changedLookAlike', 'keptAlias']),
  execute: (task) => carryOut(task, planClean, 'Strings and other names were left as they are.'),
});

function planClean(task: Task): Plan | Refusal {
  return planRename(task, 'moves');
}
