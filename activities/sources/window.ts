import type { Window } from '@countersign/workflows/protocol/record';
import { replacePlaceholders } from '../expressions/placeholders';
import { fillTemplates } from '../expressions/template';

/** Before a source's first whole answer, its window has no start. */
const BEGINNING = new Date(0).toISOString();

export function boundsOf({ from, to }: Window): { from: string; to: string } {
  return { from: from ?? BEGINNING, to };
}

/** Fills each `${{ window.from }}` and its like. It throws at a mistake. */
export function fillWindow(
  text: string,
  window: Window,
  encode: (value: string) => string = String,
): string {
  return replacePlaceholders(text, (source) => {
    const { value } = fillTemplates({ value: `\${{${source}}}` }, { window: boundsOf(window) });
    return encode(String(value));
  });
}
