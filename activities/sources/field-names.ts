import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Source } from '@countersign/workflows/protocol/source';
import type { Watch } from '@countersign/workflows/protocol/watch';

// CEL minds letter case, and column names do not. So rows are given the names that the rules use.

/** `.name`, `["name"]` and `"name" in`. One that is no column's name does no harm. */
const mention = /\.\s*([A-Za-z_]\w*)\b(?!\s*\()|\[\s*(["'])(.+?)\2\s*\]|(["'])([^"']+)\4\s+in\b/g;

export function foldName(name: string): string {
  return name.normalize('NFC').replace(/\s+/g, ' ').trim().toLowerCase();
}

export function namesIn(expressions: (string | undefined)[]): string[] {
  const names = expressions.flatMap((text = '') =>
    [...text.matchAll(mention)].flatMap((match) => match[1] ?? match[3] ?? match[5] ?? []),
  );
  return [...new Set(names)];
}

export function mappedNames({ record }: Source): string[] {
  return namesIn(Object.values(record ?? {}));
}

export function ruleNames({ where, score, always, act }: Watch): string[] {
  const inputs = Object.values(act).flatMap((action) => Object.values(action.with).map(String));
  const values = Object.values(score).map(({ value }) => value);
  return namesIn([where, ...values, ...always.map(({ when }) => when), ...inputs]);
}

/** Renames a row's own fields to each way in which `names` spells them. */
export function createRespeller(names: string[]): (row: JsonObject) => JsonObject {
  const known = new Map<string, string[]>();
  const spellingsOf = (key: string): string[] => {
    const spellings = known.get(key) ?? names.filter((name) => foldName(name) === foldName(key));
    known.set(key, spellings);
    return spellings;
  };
  const isSettled = (key: string): boolean => spellingsOf(key).every((name) => name === key);
  return (row) => {
    if (Object.keys(row).every(isSettled)) return row;
    const fields = Object.entries(row).flatMap(([key, value]) => {
      const free = spellingsOf(key).filter((name) => name === key || !Object.hasOwn(row, name));
      return (free.length > 0 ? free : [key]).map((name) => [name, value]);
    });
    return Object.fromEntries(fields);
  };
}
