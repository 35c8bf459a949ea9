import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Actor, EVERY_PROJECT, whyNot } from '@countersign/workflows/rules/rights';
import { requireRight } from '../people/actor';
import { playbookWithoutSecrets, watchWithoutSecrets } from './without-secrets';

/** The project that holds it, and the one that a budget limits. */
export function projectsReachedBy(definition: Definition): string[] {
  const limited = definition.kind === 'budget' && /^project:(.+)$/.exec(definition.scope)?.[1];
  return limited ? [definition.project, limited] : [definition.project];
}

export function requireRightOver(actor: Actor, definition: Definition): void {
  if (isOrganizationWide(definition) && !administers(actor, EVERY_PROJECT)) {
    const { kind, name } = definition;
    const subject = kind === 'settings' ? 'The settings hold' : `The ${kind} "${name}" holds`;
    throw new CountersignError(
      'forbidden',
      `${subject} for the whole organization. Ask an admin of every project to make this change.`,
    );
  }
  for (const project of projectsReachedBy(definition)) requireRight(actor, 'administer', project);
}

/** As much of a definition as the actor may see. Where secrets lie is for admins alone. */
export function visiblePart(actor: Actor, definition: Definition): Definition | null {
  if (definition.kind === 'settings') {
    const { oidc, ...rest } = definition;
    return administers(actor, EVERY_PROJECT) ? definition : rest;
  }
  if (projectsReachedBy(definition).some((project) => whyNot(actor, 'read', project))) return null;
  if (administers(actor, definition.project)) return definition;
  switch (definition.kind) {
    case 'policy':
    case 'budget':
      return definition;
    case 'agent': {
      const program = definition.command && { command: definition.command.slice(0, 1) };
      const { token, headers, ...rest } = definition;
      return { ...rest, ...program, env: {}, mounts: [] };
    }
    case 'provider': {
      const { key, url, ...rest } = definition;
      return rest;
    }
    case 'pack': {
      const { command, url } = definition.mcp;
      const mcp = url ? { url: new URL(url).origin } : { command: command?.slice(0, 1) };
      return { ...definition, mcp };
    }
    case 'playbook':
      return playbookWithoutSecrets(definition);
    case 'watch':
      return watchWithoutSecrets(definition);
    default:
      return null;
  }
}

export function isOrganizationWide(definition: Definition): boolean {
  if (definition.kind === 'settings') return true;
  return 'scope' in definition && definition.scope === 'organization';
}

function administers(actor: Actor, project: string): boolean {
  return whyNot(actor, 'administer', project) === null;
}
