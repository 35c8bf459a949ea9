import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Invitation, UserView } from '@countersign/workflows/protocol/people';
import { DEFAULT_PROJECT, Role } from '@countersign/workflows/protocol/primitives';
import { type Command, Option } from 'commander';
import { connect } from '../api/client';
import { repeated } from '../arguments';
import { note, print } from '../output';
import { colorsFor } from '../render/colors';
import { renderInvitation, renderUsers } from '../render/people';

interface AddOptions {
  role: Role;
  project: string;
  group?: string[];
  name?: string;
}

interface SetOptions extends Partial<AddOptions> {
  remove?: boolean;
  clearGroups?: boolean;
}

const roleOption = (): Option =>
  new Option('--role <role>', 'their role in the project').choices(Role.options);

const projectOption = (): Option =>
  new Option('--project <name>', "the project, or '*' for every project").default(DEFAULT_PROJECT);

export function register(program: Command): void {
  const user = program.command('user').description('add, change and disable people');
  user
    .command('add')
    .description('give someone a role, and print their one-time invitation link')
    .argument('<email>')
    .addOption(roleOption().makeOptionMandatory())
    .addOption(projectOption())
    .option('--group <name>', 'put them in this group; may be repeated', repeated)
    .option('--name <name>', 'what to call them')
    .action(add);
  user
    .command('list')
    .description('list the people in the projects that you administer')
    .action(list);
  user
    .command('set')
    .description("change someone's role in a project, or their groups")
    .argument('<email>')
    .addOption(roleOption())
    .addOption(projectOption())
    .addOption(new Option('--remove', 'take them out of the project').conflicts('role'))
    .option('--group <name>', 'replace their groups with this; may be repeated', repeated)
    .addOption(new Option('--clear-groups', 'take them out of every group').conflicts('group'))
    .action(set);
  user
    .command('invite')
    .description('print a fresh invitation for someone who has never signed in')
    .argument('<email>')
    .option('--reset', 'for someone who is locked out: end all their ways in first (owner only)')
    .action(async (email: string, { reset }: { reset?: boolean }, command: Command) => {
      printInvitation(command, await (await connect()).user.invite.mutate({ email, reset }));
    });
  user
    .command('disable')
    .description("end someone's sign-ins and tokens, and void their votes on open gates")
    .argument('<email>')
    .action(async (email: string, _options: unknown, command: Command) => {
      printUser(command, await (await connect()).user.disable.mutate({ email }));
      note('Their sign-ins and tokens have ended, and their votes on open gates are void.');
    });
  user
    .command('enable')
    .description('let a disabled person sign in again')
    .argument('<email>')
    .action(async (email: string, _options: unknown, command: Command) => {
      printUser(command, await (await connect()).user.enable.mutate({ email }));
      note(
        'Their old tokens stay ended. With no password or single sign-on, they need: countersign user invite --reset',
      );
    });
}

async function add(email: string, options: AddOptions, command: Command): Promise<void> {
  const { group: groups, ...rest } = options;
  const invitation = await (await connect()).user.add.mutate({ email, groups, ...rest });
  printInvitation(command, invitation);
  if (!invitation.selfApproval) return;
  note(
    '\nselfApproval is still true: where no rule says otherwise, people may approve their own Goals.\n' +
      'To end that, apply a file that holds: { kind: settings, selfApproval: false }',
  );
}

async function list(_options: unknown, command: Command): Promise<void> {
  const users = await (await connect()).user.list.query();
  print(command, users, () => renderUsers(users, colorsFor(process.stdout)));
}

async function set(email: string, options: SetOptions, command: Command): Promise<void> {
  const role = options.remove ? null : options.role;
  const groups = options.clearGroups ? [] : options.group;
  if (role === undefined && groups === undefined) {
    const message = 'Say what to change, with --role, --remove, --group or --clear-groups.';
    throw new CountersignError('invalid', message);
  }
  const change = { email, project: options.project, role, groups };
  printUser(command, await (await connect()).user.set.mutate(change));
}

function printUser(command: Command, user: UserView): void {
  print(command, user, () => renderUsers([user], colorsFor(process.stdout)));
}

function printInvitation(command: Command, invitation: Invitation): void {
  print(command, invitation, () => renderInvitation(invitation, colorsFor(process.stdout)));
}
