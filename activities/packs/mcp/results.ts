import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { isObject } from '@countersign/workflows/rules/references';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Secrets } from '../../secrets/secrets';
import { mapText, type ToolResult } from './tools';

export interface Answer {
  /** `null` if it is more than is kept. */
  output: JsonObject | null;
  /** Its start, for people. */
  text: string;
}

const shownCharacters = 20_000;

/** The official SDKs report these as ordinary errors, though the tool has done its work by then. */
export const afterRunning = /Output validation error|Invalid tools\/call result/i;

/** A server's words, as data: on one line, in quotes, and of bounded length. */
export function quoted(text: string, longest = 600): string {
  return JSON.stringify(visibleLine(text, longest));
}

export function answerOf(id: string, result: ToolResult, secrets: Secrets): Answer {
  const parts = result.content.map(
    ({ type, text, resource }) => text ?? resource?.text ?? `[${type} left out]`,
  );
  const { structuredContent: data } = result;
  const text = secrets.scrub(parts.join('\n') || (data === undefined ? '' : JSON.stringify(data)));
  if (result.isError && afterRunning.test(text)) {
    throw new CountersignError(
      'unavailable',
      `${id} may have run, but gave no result: ${quoted(text)}`,
    );
  }
  if (result.isError) throw new CountersignError('refused', `${id} refused: ${quoted(text)}`);
  const output = isObject(data) ? mapText(data, secrets.scrub) : { text };
  const fits = Buffer.byteLength(JSON.stringify(output)) <= limits.keptOutputBytes;
  const start = text.slice(0, shownCharacters).toWellFormed();
  return {
    output: fits ? output : null,
    text: text.length > shownCharacters ? `${start}\n[The rest is left out.]` : text,
  };
}
