import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import type { Command } from 'commander';
import { exitCodes, note, print, wantsJson } from '../output';
import { colorsFor } from '../render/colors';
import { renderChanges } from '../render/definitions';
import { exact, lines, paragraphs } from '../render/layout';

/** Prints what became of definitions. Changes that wait at a gate say so, and exit 3. */
export function printChanges(command: Command, changes: DefinitionChange[], dryRun: boolean): void {
  const pending = describePending(changes);
  if (pending) process.exitCode = exitCodes.atGate;
  if (pending && wantsJson(command)) note(pending);
  const shown = renderChanges(changes, dryRun || pending !== null, colorsFor(process.stdout));
  print(command, changes, () => paragraphs(shown || 'Nothing to apply.', pending));
}

/** `null` unless the changes wait at a gate. */
export function describePending(changes: DefinitionChange[]): string | null {
  const gate = changes.find((change) => change.gate)?.gate;
  if (!gate) return null;
  return lines(
    'Nothing has changed yet: a rule asks for approval first.',
    `  countersign gate show ${exact(gate.id)}`,
    `  ${exact(gate.url)}`,
  );
}
