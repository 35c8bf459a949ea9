import { Command } from 'commander';
import { version } from '../../package.json';
import { register as agent } from './commands/agent';
import { register as apply } from './commands/apply';
import { register as audit } from './commands/audit';
import { register as backup } from './commands/backup';
import { register as budget } from './commands/budget';
import { register as catalog } from './commands/catalog';
import { register as serveConsole } from './commands/console';
import { register as remove } from './commands/delete';
import { register as delivery } from './commands/delivery';
import { register as doctor } from './commands/doctor';
import { register as down } from './commands/down';
import { register as gate } from './commands/gate';
import { register as get } from './commands/get';
import { register as goal } from './commands/goal';
import { register as init } from './commands/init';
import { register as insights } from './commands/insights';
import { register as key } from './commands/key';
import { register as link } from './commands/link';
import { register as login } from './commands/login';
import { register as mcp } from './commands/mcp';
import { register as pause } from './commands/pause';
import { register as playbook } from './commands/playbook';
import { register as policy } from './commands/policy';
import { register as project } from './commands/project';
import { register as receipt } from './commands/receipt';
import { register as restore } from './commands/restore';
import { register as run } from './commands/run';
import { register as schema } from './commands/schema';
import { register as status } from './commands/status';
import { register as token } from './commands/token';
import { register as up } from './commands/up';
import { register as user } from './commands/user';
import { register as watch } from './commands/watch';
import { register as worker } from './commands/worker';

const groups = {
  'Start here:': [init, run],
  'Work:': [goal, gate, receipt, catalog, mcp],
  'Pipelines:': [playbook, watch],
  'Definitions:': [apply, get, remove, schema, policy, agent],
  'People:': [user, token, project],
  'Oversight:': [budget, pause, delivery, audit, insights],
  'The service:': [up, down, status, doctor, link, login],
  'Production:': [worker, serveConsole, backup, restore, key],
};

/** Every command. Help goes to `writeOut`, and bad usage is thrown. */
export function createProgram(writeOut: (text: string) => void): Command {
  const program = new Command('countersign')
    .description(
      'Runs AI agents unattended. Nothing lands until someone signs for exactly that thing.',
    )
    // No -V: an option of the program is also found in a value, such as --comment "-Very odd".
    .version(version, '--version')
    .option('--json', 'print one JSON value, and nothing else, on standard output')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut,
      outputError: () => {},
    })
    .addHelpText(
      'after',
      '\nIn your repository: countersign init, then countersign run "Fix the failing test"',
    )
    .exitOverride();

  for (const [heading, commands] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const register of commands) register(program);
  }
  return program;
}
