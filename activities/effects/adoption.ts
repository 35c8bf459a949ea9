import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { listed } from '@countersign/workflows/rules/wording';
import { didYouMean } from '../documents/did-you-mean';
import { fillTemplates } from '../expressions/template';
import { defaultAdoption } from '../packs/built-in';
import type { Catalog, Reader, Writer } from '../packs/capability';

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
    ...(goal.origin && { inputs: goal.origin.inputs }),
  };
  return (adopt ?? defaultAdoption(goal)).map((step) => ({
    capability: findCapability(catalog, step.capability),
    input: fillTemplates(step.with, variables),
  }));
}

/** `major` is the version that a plan was made for. */
export function findCapability(catalog: Catalog, id: string, major?: number): Writer {
  const capability = catalog.get(id);
  const fits = major === undefined || major === capability?.descriptor.major;
  if (capability?.kind === 'writer' && fits) return capability;
  if (major !== undefined) throw missing(id, major);

  const writers = [...catalog.descriptors.keys()].filter(
    (each) => catalog.get(each)?.kind === 'writer',
  );
  const problem = catalog.descriptors.has(id)
    ? `The capability "${id}" is a macro or writes nothing outside, so it cannot adopt.`
    : `There is no capability "${id}".`;
  throw new CountersignError(
    'refused',
    `${problem} ${didYouMean(id, writers)}Under \`adopt\`, use one of: ${listed(writers, 20)}.`,
  );
}

export function findReader(catalog: Catalog, id: string, major: number): Reader {
  const capability = catalog.get(id);
  if (capability?.kind === 'reader' && capability.descriptor.major === major) return capability;
  throw missing(id, major);
}

function missing(id: string, major: number): CountersignError {
  const message = `There is no capability "${id}@${major}" any more, though the plan was made for it.`;
  return new CountersignError('refused', message);
}
