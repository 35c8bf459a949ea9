import type { Phase } from '@countersign/workflows/protocol/definitions';
import { type Found, jsonObjects, plainKey } from './json-objects';
import { isRecord } from './loose-values';
import { shapes } from './shapes';

/** A program logs around its answer. A model talks around it, and may quote JSON as it does. */
export type Speaker = 'program' | 'model';

const stops = ['question', 'cannotproceed'];
const broken = { problem: 'The answer is not valid JSON: it breaks off, or is badly quoted.' };

/** The JSON object that is meant as the answer. `null`: in `execute`, the text itself is. */
export function findAnswer(
  text: string,
  phase: Phase,
  speaker: Speaker,
): Found | { problem: string } | null {
  if (phase === 'execute') return speaker === 'model' ? inSummary(text) : inLog(text);
  const { field } = shapes[phase];
  const fields = [field, ...stops];
  const objects = [...jsonObjects(text)].map((found) => unwrapped(found, fields));
  const answers = objects.filter(({ value }) => has(value, fields));
  // A question that the closing prose quotes does not undo the answer before it.
  const last =
    answers.find((each) => has(each.value, [field]) || after(text, each) === '') ?? answers[0];
  // Something quoted earlier must not stand in for an answer that broke.
  if (hasStray(text, keyPattern(`(?:\\{|,(?=\\s{0,100}["']))`, fields), objects, last?.end ?? 0))
    return broken;
  if (!last) {
    const lack = objects.length > 0 ? `has no \`${field}\`` : `holds no JSON with \`${field}\``;
    return { problem: `The answer ${lack}.` };
  }
  const disputed = new Set(answers.map(({ value }) => verdictIn(value)).filter(Boolean)).size > 1;
  if (phase === 'review' && disputed && after(text, last) !== '') {
    return { problem: 'The answer holds more than one `verdict`, and ends with none of them.' };
  }
  return last;
}

function inLog(text: string): Found | null {
  for (const found of jsonObjects(text)) {
    const endsLine = /^[ \t`]*(\r?\n|$)/.test(text.slice(found.end, found.end + 100));
    if (endsLine && has(found.value, ['summary', ...stops])) return found;
  }
  return null;
}

/** With prose after it, an object counts only if it is nothing else, and no part of a sentence. */
function inSummary(text: string): Found | { problem: string } | null {
  const objects = [...jsonObjects(text)];
  const last = objects.find(({ value }) => has(value, ['summary', ...stops]));
  if (!last) return hasStray(text, keyPattern('^\\{', stops), objects, 0) ? broken : null;
  const rest = after(text, last);
  const known = ['summary', 'citations', ...stops];
  const isPure = Object.keys(last.value).every((key) => known.includes(plainKey(key)));
  const endsLine = /^[ \t]*\r?\n/.test(text.slice(last.end));
  return rest === '' || (isPure && endsLine && !/^\p{Ll}/u.test(rest)) ? last : null;
}

function keyPattern(lead: string, fields: string[]): RegExp {
  return new RegExp(`${lead}\\s{0,100}["']?(${fields.join('|')})["']?\\s?:`, 'gim');
}

/** Whether the key stands anywhere after `from` outside the objects that could be read. */
function hasStray(text: string, key: RegExp, read: Found[], from: number): boolean {
  for (const { index } of text.slice(from).matchAll(key)) {
    if (!read.some(({ start, end }) => start <= from + index && from + index < end)) return true;
  }
  return false;
}

/** `{"review": {"verdict": …}}` is as plain as what it wraps. */
function unwrapped(found: Found, fields: string[]): Found {
  const [only, ...others] = Object.values(found.value);
  const wraps = others.length === 0 && isRecord(only) && has(only, fields);
  return wraps && !has(found.value, fields) ? { ...found, value: only } : found;
}

function has(value: Found['value'], fields: string[]): boolean {
  return Object.keys(value).some((key) => fields.includes(plainKey(key)));
}

function verdictIn(value: Found['value']): string {
  const [, verdict] = Object.entries(value).find(([key]) => plainKey(key) === 'verdict') ?? [];
  return typeof verdict === 'string' ? plainKey(verdict) : '';
}

function after(text: string, { end }: Found): string {
  return text.slice(end).replace(/^[\s`]+/, '');
}
