import { createProgram } from '@countersign/cli/program';

export const isPlaceholder = (word: string): boolean => /^([A-Z][A-Z_:]*$|\$)/.test(word);

export const commandNames = createProgram(() => {}).commands.map((command) => command.name());

/** Gives the words to the real program, whose commands then do nothing. */
export function checkCommand(words: string[], { isWhole = true } = {}): void {
  const program = createProgram(() => {});
  disarm(program, isWhole);
  try {
    program.parse(words, { from: 'user' });
  } catch (error) {
    if (error.exitCode === 0 || (!isWhole && error.code === 'commander.help')) return;
    if (isWhole || error.code !== 'commander.optionMissingArgument') throw error;
    checkCommand([...words, 'VALUE'], { isWhole });
  }
}

function disarm(command, isWhole: boolean): void {
  command.configureOutput({ writeErr() {} }).allowExcessArguments(false);
  if (command.commands.length === 0) command.action(() => {});
  for (const input of [...command.options, ...command.registeredArguments]) {
    const parse = input.parseArg;
    if (parse) input.argParser((word, last) => (isPlaceholder(word) ? last : parse(word, last)));
  }
  if (!isWhole) {
    for (const option of command.options) option.makeOptionMandatory(false);
    for (const argument of command.registeredArguments) argument.argOptional();
  }
  for (const inner of command.commands) disarm(inner, isWhole);
}
