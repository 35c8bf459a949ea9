import type { ArtifactView } from '@countersign/workflows/protocol/views';
import type { Command } from 'commander';
import { note, print, wantsJson } from '../output';
import { colorsFor } from './colors';
import { renderDiff } from './diff';
import { page } from './pager';

/** For a terminal, coloured and with hidden characters spelled out; for a pipe, as it is. */
export async function printDiff(
  command: Command,
  artifact: ArtifactView,
  text: string,
): Promise<void> {
  if (artifact.diffCut)
    note('This diff was too long to keep whole, and is cut. The change itself is not.');
  if (process.stdout.isTTY && !wantsJson(command)) {
    await page(renderDiff(text, colorsFor(process.stdout)), process.stdout);
  } else {
    print(command, { text, cut: artifact.diffCut, files: artifact.files }, () => text);
  }
}
