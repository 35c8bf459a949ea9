import type { Channel } from '@countersign/workflows/protocol/channel';
import type { Agent, Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { problemOfPlaybook, problemOfWatch } from './pipeline-references';

/** `all` is what would be in force. */
export function refuseBrokenReferences(all: Definition[]): void {
  const [problem] = all.flatMap((definition) => problemOf(definition, all) ?? []);
  if (problem) throw new CountersignError('refused', problem);
}

export function refuseDeletingWhatIsUsed(doomed: Definition, all: Definition[]): void {
  const rest = all.filter((definition) => definition !== doomed);
  const user = rest.find((other) => problemOf(other, rest) && !problemOf(other, all));
  if (!user) return;
  const message = `The ${user.kind} "${user.name}" uses the ${doomed.kind} "${doomed.name}". Change or delete the ${user.kind} first.`;
  throw new CountersignError('refused', message);
}

function problemOf(definition: Definition, all: Definition[]): string | null {
  const near = all.filter(({ project }) => project === definition.project);
  switch (definition.kind) {
    case 'agent':
      return missingProvider(definition, near);
    case 'channel':
      return missingConnection(definition, near);
    case 'playbook':
      return problemOfPlaybook(definition, near);
    case 'watch':
      return problemOfWatch(definition, near);
    default:
      return null;
  }
}

function missingProvider({ name, provider }: Agent, near: Definition[]): string | null {
  if (!provider || near.some((it) => it.kind === 'provider' && it.name === provider)) return null;
  return (
    `The agent "${name}" names the provider "${provider}", which does not exist. ` +
    'Add a `kind: provider` document of that name, and apply both.'
  );
}

function missingConnection({ name, email, slack }: Channel, near: Definition[]): string | null {
  if (!email && !slack) return null;
  const sort = email ? 'smtp' : 'slack';
  const wanted = (email ?? slack)?.connection;
  const fitting = near.filter(
    (it) => it.kind === 'connection' && it[sort] && (wanted === undefined || it.name === wanted),
  );
  if (fitting.length === 1) return null;
  if (fitting.length > 1) {
    const names = fitting.map((it) => it.name).join(', ');
    return `The channel "${name}" could use several connections (${names}). Name one with \`connection:\`.`;
  }
  const which = wanted ? `the connection "${wanted}"` : 'a connection';
  return `The channel "${name}" needs ${which} with \`${sort}\`, and its project has none. Add a \`kind: connection\` document, and apply both.`;
}
