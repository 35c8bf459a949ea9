// A program, not a model: search and replace. It is quick, and cannot tell a name from a
// look-alike or from a string. In a team it searches the docs for the writer.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { readFiles, sourceFiles } from './checkout';
import { docsNaming } from './docs';
import { challenger } from './objections';
import { type Done, type Names, type Refusal, type Task, takeTurn } from './turn';
import { counted, escapeForPattern, some } from './words';

const helpingRole = 'doc-searcher';

await takeTurn({
  propose(task) {
    const { from, to } = task;
    const paths = replacements(task).map(({ path }) => path);
    if (paths.length === 0) return notFound(task);
    return {
      approach: `Replace the text ${from} with ${to} in ${counted(paths.length, 'source file')}: ${some(paths)}.`,
      assumptions: [`Wherever the text ${from} stands, it means the same thing.`],
      risks: ['I cannot tell a name from a string or from part of a longer name.'],
    };
  },
  challenge: challenger(['staleDocs', 'untestedAlias', 'failedCheck']),
  bid({ from }) {
    const scope = `Find the docs that speak of ${from}, so that the writer renames it there too`;
    return { claims: docsNaming(from).size > 0 ? [{ role: helpingRole, scope }] : [] };
  },
  execute: (task) => (task.role === helpingRole ? searchDocs(task) : replace(task)),
});

function replacements({ from, to }: Names): { path: string; newPath: string; newText: string }[] {
  // The new name is matched too, and stays, so that a second turn never makes UserUserAccount.
  const longestFirst = [from, to].sort((a, b) => b.length - a.length);
  const either = new RegExp(longestFirst.map(escapeForPattern).join('|'), 'g');
  const replaceIn = (text: string): string => text.replace(either, () => to);
  return [...readFiles(sourceFiles)].flatMap(([path, text]) => {
    const [newPath, newText] = [replaceIn(path), replaceIn(text)];
    return newPath === path && newText === text ? [] : [{ path, newPath, newText }];
  });
}

function replace(task: Task): Done | Refusal {
  const { from, to, changedPaths } = task;
  const changes = replacements(task);
  for (const { path, newPath, newText } of changes) {
    writeFileSync(path, newText);
    mkdirSync(dirname(newPath), { recursive: true });
    renameSync(path, newPath);
    console.error(`Replaced in ${path}`);
  }
  if (changes.length > 0) {
    return {
      summary: `Replaced the text ${from} with ${to} in ${counted(changes.length, 'file')}.`,
    };
  }
  if (changedPaths.length > 0) return { summary: 'Nothing is left to replace, so I stopped.' };
  return notFound(task);
}

function searchDocs({ from }: Task): Done {
  const citations = [...docsNaming(from).keys()];
  return { summary: `The docs that speak of ${from}: ${some(citations) || 'none'}.`, citations };
}

function notFound({ from }: Names): Refusal {
  return { cannotProceed: `No JavaScript or TypeScript file holds the text ${from}.` };
}
