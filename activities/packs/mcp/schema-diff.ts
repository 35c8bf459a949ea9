import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { isObject, type Json } from '@countersign/workflows/rules/references';
import { canonicalJson } from '../../ledger/digest';
import type { Difference } from './pack-diff';
import { entryOf } from './tools';

type Side = 'input' | 'output';
type Value = Json | undefined;

const notes = ['description', 'title', 'examples', '$comment', '$schema', 'deprecated', 'default'];
const meanings = ['x-type', 'x-unit'];
const alternatives = ['anyOf', 'oneOf'];

/** An input may come to accept more, and an output to give less. What is unclear counts as breaking. */
export function diffSchemas(
  side: Side,
  before: Value,
  after: Value,
  at: string = side,
): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  const [old, now] = [isObject(before) ? before : {}, isObject(after) ? after : {}];
  if (before === false || after === false) {
    return [
      {
        text: `${at} was ${show(before)}, and is ${show(after)}`,
        breaks: (side === 'input' ? after : before) === false,
      },
    ];
  }
  const keywords = new Set([...Object.keys(old), ...Object.keys(now)]);
  return [...keywords].flatMap((keyword): Difference[] => {
    const [was, is] = [old[keyword], now[keyword]];
    if (isDeepStrictEqual(was, is)) return [];
    if (keyword === 'required') return diffRequired(side, old, now, at);
    if (['properties', '$defs', 'definitions'].includes(keyword))
      return diffFields(side, was, is, at);
    if (keyword === 'items' && !Array.isArray(was) && !Array.isArray(is)) {
      return diffSchemas(side, was, is, `${at}[]`);
    }
    const text = `${at}: ${keyword} was ${show(was)}, and is ${show(is)}`;
    if (notes.includes(keyword)) return [{ text, breaks: false }];
    if (meanings.includes(keyword)) return [{ text, breaks: true }];
    const holds = side === 'input' ? allowsAll(keyword, is, was) : allowsAll(keyword, was, is);
    return [{ text, breaks: !holds }];
  });
}

function diffFields(side: Side, before: Value, after: Value, at: string): Difference[] {
  const [old, now] = [isObject(before) ? before : {}, isObject(after) ? after : {}];
  return [...new Set([...Object.keys(old), ...Object.keys(now)])].flatMap((name) => {
    const [was, is] = [entryOf(old, name), entryOf(now, name)];
    if (was === undefined) return [{ text: `${at}.${name} is new`, breaks: false }];
    if (is === undefined) return [{ text: `${at}.${name} is gone`, breaks: true }];
    return diffSchemas(side, was, is, `${at}.${name}`);
  });
}

function diffRequired(side: Side, before: JsonObject, after: JsonObject, at: string): Difference[] {
  const [old, now] = [listOf(before.required), listOf(after.required)];
  return [
    ...now
      .filter((name) => !old.includes(name))
      .map((name) => ({ text: `${at}.${name} is now required`, breaks: side === 'input' })),
    ...old
      .filter((name) => !now.includes(name))
      .map((name) => ({ text: `${at}.${name} is no longer required`, breaks: side === 'output' })),
  ];
}

/** Whether the keyword with the value `wide` lets through all that it does with `narrow`. */
function allowsAll(keyword: string, wide: Value, narrow: Value): boolean {
  if (wide === undefined || (keyword === 'additionalProperties' && wide === true)) return true;
  if (narrow === undefined) return keyword.startsWith('x-');
  if (typeof wide === 'number' && typeof narrow === 'number') {
    if (/^(?:min|exclusiveMin)/.test(keyword)) return wide <= narrow;
    if (/^(?:max|exclusiveMax)/.test(keyword)) return wide >= narrow;
  }
  const covers = (outer: Json, inner: Json): boolean =>
    alternatives.includes(keyword)
      ? !diffSchemas('input', inner, outer).some(({ breaks }) => breaks)
      : isDeepStrictEqual(outer, inner) ||
        (keyword === 'type' && outer === 'number' && inner === 'integer');
  if (!['type', 'enum', ...alternatives].includes(keyword)) return keyword.startsWith('x-');
  return listOf(narrow).every((inner) => listOf(wide).some((outer) => covers(outer, inner)));
}

function listOf(value: Value): Json[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

function show(value: Value): string {
  if (value === undefined) return 'not set';
  const text = canonicalJson([value]).slice(1, -1);
  return text.length > 160 ? `${text.slice(0, 159).toWellFormed()}…` : text;
}
