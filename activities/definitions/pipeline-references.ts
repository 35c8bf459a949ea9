import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { Playbook } from '@countersign/workflows/protocol/playbook';
import type { Watch } from '@countersign/workflows/protocol/watch';
import { takesPart } from '@countersign/workflows/rules/duty';
import { listed } from '@countersign/workflows/rules/wording';

// `near` is all that would be in force in the same project.

export function problemOfWatch({ name, act, explain }: Watch, near: Definition[]): string | null {
  const unfit = explain && whyNotExplaining(explain.agent, near);
  if (unfit) return `The Watch "${name}" is explained by the agent "${explain.agent}", ${unfit}`;
  for (const [level, { notify, playbook, with: given }] of Object.entries(act)) {
    const where = `The Watch "${name}", at the level "${level}",`;
    if (notify && !near.some((it) => it.kind === 'channel' && it.name === notify)) {
      return `${where} notifies the channel "${notify}", ${lacking('channel')}`;
    }
    if (!playbook) continue;
    const started = playbookNamed(playbook, near);
    if (!started) return `${where} starts the Playbook "${playbook}", ${lacking('playbook')}`;
    const misfit = misfitOf(Object.keys(given), started);
    if (misfit) return `${where} starts the Playbook "${playbook}", ${misfit}`;
  }
  return null;
}

export function problemOfPlaybook(playbook: Playbook, near: Definition[]): string | null {
  const { name, goal } = playbook;
  if (Array.isArray(goal.attach) && goal.attach.some((entry) => typeof entry === 'string')) {
    return `The Playbook "${name}" attaches a path, which the service cannot read. Apply its file with \`countersign apply\`, which uploads it.`;
  }
  const absent = followedBy(playbook).find((other) => !playbookNamed(other, near));
  if (absent) return `The Playbook "${name}" follows "${absent}", ${lacking('playbook')}`;
  const earlier = new Set(followedBy(playbook));
  // A Set's loop also visits what is added during it.
  for (const other of earlier) {
    for (const next of followedBy(playbookNamed(other, near))) earlier.add(next);
  }
  if (!earlier.has(name)) return null;
  return `The Playbook "${name}" would follow itself, and never stop. Remove an \`after\` from one of: ${listed([...earlier], 8)}.`;
}

function whyNotExplaining(name: string, near: Definition[]): string | null {
  const agent = near.filter((it) => it.kind === 'agent').find((it) => it.name === name);
  if (!agent) return lacking('agent');
  if (takesPart(agent, 'execute')) return null;
  return 'which does not list `execute` under `phases`. Add it, or name another agent.';
}

function misfitOf(given: string[], { inputs }: Playbook): string | null {
  const unknown = given.find((input) => !Object.hasOwn(inputs, input));
  if (unknown) return `which has no input "${unknown}". Remove it from \`with\`.`;
  const needed = Object.entries(inputs).find(
    ([input, type]) =>
      !given.includes(input) && (typeof type === 'string' || type.default === undefined),
  );
  return needed ? `which needs the input "${needed[0]}". Add it under \`with\`.` : null;
}

function followedBy(playbook: Playbook | undefined): string[] {
  return playbook?.triggers.flatMap(({ after }) => after ?? []) ?? [];
}

function playbookNamed(name: string, near: Definition[]): Playbook | undefined {
  return near.filter((it) => it.kind === 'playbook').find((it) => it.name === name);
}

function lacking(kind: string): string {
  return `which does not exist. Add a \`kind: ${kind}\` document of that name, and apply both.`;
}
