// A program, not a model: it parses the code, and renames only what stands for one declaration.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { planRename } from './syntax/plan';
import { counted, git, takeTurn } from './turn';

await takeTurn((task) => {
  const { from, to, changedPaths } = task;
  discard(changedPaths);
  const plan = planRename(task);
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
    'Strings and other names were left as they are.',
  ];
  return { summary: sentences.filter(Boolean).join(' ') };
});

/** Puts these paths back as they are at HEAD, which is the Goal's base. */
function discard(paths: string[]): void {
  if (paths.length === 0) return;
  const inBase = new Set(git(['ls-tree', '-r', '-z', '--name-only', 'HEAD']).split('\0'));
  for (const path of paths) if (!inBase.has(path)) rmSync(path, { force: true });
  const restored = paths.filter((path) => inBase.has(path));
  if (restored.length > 0) {
    git(['checkout', 'HEAD', '--pathspec-from-file=-', '--pathspec-file-nul'], restored.join('\0'));
  }
  console.error(`Discarded earlier work in ${counted(paths.length, 'file')}`);
}
