// A program, not a model: search and replace. It is quick, and cannot tell a name from a
// look-alike or from a string.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { counted, escapeForPattern, readFiles, sourceFiles, takeTurn } from './turn';

await takeTurn(({ from, to, changedPaths }) => {
  // The new name is matched too, and stays, so that a second turn never makes UserUserAccount.
  const longestFirst = [from, to].sort((a, b) => b.length - a.length);
  const either = new RegExp(longestFirst.map(escapeForPattern).join('|'), 'g');
  const replaceIn = (text: string): string => text.replace(either, () => to);

  let changed = 0;
  for (const [path, text] of readFiles(sourceFiles)) {
    const [newPath, newText] = [replaceIn(path), replaceIn(text)];
    if (newPath === path && newText === text) continue;
    writeFileSync(path, newText);
    mkdirSync(dirname(newPath), { recursive: true });
    renameSync(path, newPath);
    console.error(`Replaced in ${path}`);
    changed += 1;
  }

  if (changed > 0) {
    return { summary: `Replaced the text ${from} with ${to} in ${counted(changed, 'file')}.` };
  }
  if (changedPaths.length > 0) return { summary: 'Nothing is left to replace, so I stopped.' };
  return { cannotProceed: `No JavaScript or TypeScript file holds the text ${from}.` };
});
