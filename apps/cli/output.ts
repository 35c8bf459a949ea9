import {
  CountersignError,
  type ErrorCode,
  messageOf,
} from '@countersign/workflows/protocol/errors';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { colorsFor } from './render/colors';

export const exitCodes = { done: 0, failed: 1, badUsage: 2, atGate: 3 } as const;

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals<{ json?: boolean }>().json === true;
}

/**
 * A command's one answer, on standard output: `value` under `--json`, and otherwise what `render`
 * gives, which must have passed any untrusted text through `visibleText`.
 */
export function print(command: Command, value: unknown, render: () => string): void {
  const text = wantsJson(command) ? jsonText(value) : render();
  if (text !== '') process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

/** Progress and asides go to standard error, so that a pipe gets the answer alone. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** JSON that is safe on a terminal and loses nothing: hidden characters become `\u` escapes. */
export function jsonText(value: unknown): string {
  return JSON.stringify(value ?? null, null, 2).replace(/[^\n -~]/gu, (character) =>
    visibleText(character) === character ? character : character.split('').map(escaped).join(''),
  );
}

function escaped(codeUnit: string): string {
  return `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Says what went wrong, and sets the exit code. */
export function printError(error: unknown, json: boolean): void {
  const code: ErrorCode | 'internal' = error instanceof CountersignError ? error.code : 'internal';
  const message = messageOf(error);
  process.exitCode =
    code === 'invalid' || code === 'too_large' ? exitCodes.badUsage : exitCodes.failed;
  if (json) process.stdout.write(`${jsonText({ error: { code, message } })}\n`);
  note(`${colorsFor(process.stderr).red('Error:')} ${visibleText(message)}`);
  if (process.env.COUNTERSIGN_DEBUG && error instanceof Error) note(visibleText(error.stack ?? ''));
}

/** A reader that has had enough, such as `head`, is no fault, and must not cut a command short. */
export function surviveClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
}
