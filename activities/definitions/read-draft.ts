import { isAbsolute } from 'node:path';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Reading } from '@countersign/workflows/protocol/policy-views';
import { type Actor, whyNotAnyAdmin } from '@countersign/workflows/rules/rights';
import { type FieldPath, fieldName, type Problem } from '../documents/problem';
import { definedTwice, type Placed, readText } from '../documents/read-text';
import { mapSecretFiles } from '../documents/secret-files';

const mostProblems = 50;

/** Reads what an admin typed into an editor, just as the CLI reads a file. It stores nothing. */
export function readDraft(actor: Actor, text: string): Reading {
  const refusal = whyNotAnyAdmin(actor);
  if (refusal) throw new CountersignError('forbidden', refusal);
  const problems: Problem[] = [];
  const definitions: Placed<Definition>[] = [];
  for (const item of readText('line', text.replace(/\r\n?/g, '\n'))) {
    if ('message' in item) problems.push(item);
    else if (item.value.kind !== 'goal') definitions.push({ ...item, value: item.value });
    else {
      const message = 'A Goal is not a definition. Submit it with: countersign run FILE';
      problems.push({ ...item.place(['kind']), message });
    }
  }
  problems.push(...definedTwice(definitions), ...definitions.flatMap(relativePaths));
  return {
    definitions: problems.length > 0 ? [] : definitions.map(({ value }) => value),
    problems: problems.slice(0, mostProblems).map(({ line = null, field = [], message }) => ({
      line,
      field: fieldName(field),
      message,
    })),
  };
}

/** A text that is in no file has no folder for a path to start from. */
function relativePaths({ value, place }: Placed<Definition>): Problem[] {
  const fields: FieldPath[] = [];
  const note = (path: string, field: FieldPath): string => {
    if (!isAbsolute(path)) fields.push(field);
    return path;
  };
  mapSecretFiles(value, note);
  const mounts = value.kind === 'agent' ? value.mounts : [];
  for (const [index, path] of mounts.entries()) note(path, ['mounts', index]);
  const words = value.kind === 'pack' ? (value.mcp.command ?? []) : [];
  for (const [index, word] of words.entries()) {
    if (/^(?:\.\.?|~)(?:\/|$)/.test(word)) note(word, ['mcp', 'command', index]);
  }
  const sources = value.kind === 'watch' ? value.sources : [];
  for (const [index, source] of sources.entries()) {
    if (source.file) note(source.file, ['sources', index, 'file']);
    for (const path of source.mounts ?? []) note(path, ['sources', index, 'mounts']);
  }
  const listed = value.kind === 'settings' ? (value.repositories ?? []) : [];
  for (const [index, path] of listed.entries()) {
    if (/^[.~]/.test(path)) note(path, ['repositories', index]);
  }
  const message = "Give the whole path on the service's machine, starting with /";
  return fields.map((field) => ({ ...place(field), message }));
}
