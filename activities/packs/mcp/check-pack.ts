import type { Pack } from '@countersign/workflows/protocol/pack';
import type { Complaint, FieldPath } from '../../documents/problem';
import { entryOf } from './tools';

// Spelled out, so that the CLI can check a file without loading the packs. A test compares them.
export const reservedNames = ['a2a', 'email', 'files', 'git', 'github', 'http'];

/** What is wrong with a pack whatever its server lists. */
export function checkPack(pack: Pack): Complaint[] {
  const complaints: Complaint[] = [];
  const complain = (field: FieldPath, message: string): number =>
    complaints.push({ field, message });
  const readOnly = new Set(pack.readOnly);
  if (reservedNames.includes(pack.name.toLowerCase())) {
    complain(['name'], `"${pack.name}" is the name of a built-in pack. Choose another`);
  }
  if (pack.revision && !readOnly.has(pack.revision)) {
    complain(
      ['revision'],
      `This tool is called with no approval. List "${pack.revision}" under \`readOnly\``,
    );
  }
  for (const [name, { destructive, external, retry, undo, dryRun }] of Object.entries(pack.tools)) {
    const isMacro = Object.hasOwn(pack.macros, name);
    const flags = { destructive, undo, dryRun, ...(isMacro && { external, retry }) };
    for (const [field, value] of Object.entries(flags)) {
      if (isMacro && value !== undefined) {
        complain(['tools', name, field], 'A macro takes this from its steps. Remove it');
      } else if (readOnly.has(name) && value) {
        complain(
          ['tools', name, field],
          `"${name}" is also under \`readOnly\`. Keep one of the two`,
        );
      }
    }
    if (!undo) continue;
    const undoRetry = entryOf(pack.tools, undo.tool)?.retry ?? 'never';
    if (readOnly.has(undo.tool)) {
      complain(
        ['tools', name, 'undo', 'tool'],
        'A read-only tool undoes nothing. Name one that writes',
      );
    } else if ((retry ?? 'never') !== 'never' && undoRetry === 'never') {
      complain(
        ['tools', name, 'undo', 'tool'],
        `An undo is retried like the tool that it undoes. Give "${undo.tool}" a \`retry\` too, or take it from "${name}"`,
      );
    }
  }
  return complaints;
}
