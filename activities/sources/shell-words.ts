const word = /"((?:[^"\\$`]|\\.)*)"|'([^']*)'|(?:"[^"]*"|'[^']*'|\\.|[^\s|;&<>()"'])+/g;

/** The words of a shell command, as far as is needed to find the files that it names. */
export function wordsOf(command: string | string[]): string[] {
  if (typeof command !== 'string') return command;
  return [...command.matchAll(word)].map((match) => match[1] ?? match[2] ?? match[0]);
}

/** The command with some of its words replaced. All else in a shell command stays as written. */
export function replaceWords(
  command: string | string[],
  replace: (word: string, at: number) => string,
): string | string[] {
  if (typeof command !== 'string') return command.map(replace);
  let at = 0;
  return command.replace(word, (written: string, double?: string, single?: string) => {
    const before = double ?? single ?? written;
    const after = replace(before, at++);
    return after === before ? written : `'${after.replaceAll("'", `'\\''`)}'`;
  });
}
