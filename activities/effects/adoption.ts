import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { fillTemplates } from '../expressions/template';
import { defaultAdoption } from '../packs/built-in';
import type { Catalog, Writer } from '../packs/capability';

/** The Goal's `adopt:` steps, with their templates filled in. */
export function adoptionOf(
  catalog: Catalog,
  goal: Goal,
  { summary, agent }: Pick<Artifact, 'summary' | 'agent'>,
): { capability: Writer; input: JsonObject }[] {
  const { title, brief, domain, project, adopt } = goal.submission;
  const variables = {
    goal: { id: goal.id, title, brief, domain, project },
    artifact: { summary, agent },
  };
  return (adopt ?? defaultAdoption(goal)).map((step) => ({
    capability: findCapability(catalog, step.capability),
    input: fillTemplates(step.with, variables),
  }));
}

/** `major` is the version that a plan was made for. */
export function findCapability(catalog: Catalog, id: string, major?: number): Writer {
  const capability = catalog.get(id);
  if (
    capability?.kind === 'writer' &&
    (major ?? capability.descriptor.major) === capability.descriptor.major
  ) {
    return capability;
  }
  const name = major === undefined ? id : `${id}@${major}`;
  throw new CountersignError(
    'refused',
    `There is no capability "${name}". Under \`adopt\`, use one of: ${[...catalog.descriptors.keys()].join(', ')}.`,
  );
}
