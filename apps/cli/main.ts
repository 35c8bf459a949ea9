import { CountersignError } from '@countersign/workflows/protocol/errors';
import { CommanderError } from 'commander';
import { version } from '../../package.json';
import { unwrap } from './api/client';
import { exitCodes, jsonText, printError, surviveClosedPipes } from './output';
import { createProgram } from './program';

const words = process.argv.slice(2);
// Read before parsing, since bad usage must be answered in JSON too.
const json = words
  .slice(0, words.includes('--') ? words.indexOf('--') : undefined)
  .includes('--json');
let help = '';

const program = createProgram((text) => {
  help += text;
});

function endWithoutCommand(error: CommanderError): void {
  if (error.exitCode === exitCodes.done) {
    const value = error.code === 'commander.version' ? { version } : { help };
    process.stdout.write(json ? `${jsonText(value)}\n` : help);
    return;
  }
  const problem =
    error.code === 'commander.help'
      ? 'Name one of the commands above.'
      : `${error.message.replace(/^error: /, '')}\nAdd --help to see how the command is used.`;
  printError(new CountersignError('invalid', problem), json);
}

surviveClosedPipes();
try {
  await program.parseAsync(words, { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) endWithoutCommand(error);
  else printError(unwrap(error), json);
}
