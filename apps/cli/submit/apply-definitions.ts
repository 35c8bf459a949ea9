import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import type { Api } from '../api/client';
import { describeProblem } from '../files/problem';
import type { Sourced } from '../files/read-documents';
import { resolveDefinition, scriptName } from '../files/resolve-paths';
import { note } from '../output';
import { withUploads } from './upload-attachments';

/** Stores all of a file's definitions, or none. */
export async function applyDefinitions(
  api: Api,
  sources: Sourced<Definition>[],
  dryRun: boolean,
): Promise<DefinitionChange[]> {
  if (sources.length === 0) return [];
  const definitions = await Promise.all(
    sources.map(({ value, folder }) => withUploads(api, resolveDefinition(value, folder), dryRun)),
  );
  return api.definition.apply.mutate({ definitions, dryRun });
}

/** A script that is not beside the file may be in the repository, or may be a slip. */
export function noteMissingScripts(sources: Sourced<Definition>[]): void {
  for (const { value, folder, place } of sources) {
    const definition = resolveDefinition(value, folder);
    const words = definition.kind === 'agent' ? (definition.command ?? []) : [];
    for (const word of words.filter((it) => /^\.\.?\/\S+$/.test(it) && scriptName.test(it))) {
      const message = `${word} is not beside this file, so the agent will look for it in its checkout`;
      note(`Note: ${describeProblem({ ...place(['command']), message })}`);
    }
  }
}
