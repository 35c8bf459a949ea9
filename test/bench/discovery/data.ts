import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Tool } from '@countersign/activities/packs/mcp/tools';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';

const Catalog = z.array(Tool.extend({ id: z.string() })).min(1);
const Query = z.object({ query: z.string().min(1), gold: z.array(z.string()).min(1) });
export type Query = z.infer<typeof Query>;

export interface DataSet {
  name: string;
  /** Each is named by its id. */
  tools: Tool[];
  queries: Query[];
}

/** The folder is one set, or holds several. */
export function readSets(folder: string): DataSet[] {
  const isSet = (path: string): boolean => existsSync(join(path, 'catalog.json'));
  if (isSet(folder)) return [readSet(folder)];
  const inner = existsSync(folder) ? readdirSync(folder).sort() : [];
  const sets = inner.map((name) => join(folder, name)).filter(isSet);
  if (sets.length > 0) return sets.map(readSet);
  throw new Error(
    `${folder} has no catalog.json, nor a folder that has. See docs/capabilities/search.md.`,
  );
}

function readSet(folder: string): DataSet {
  const [catalogFile, queriesFile] = [join(folder, 'catalog.json'), join(folder, 'queries.jsonl')];
  const catalog = parse(Catalog, textOf(catalogFile), catalogFile);
  const queries = textOf(queriesFile)
    .split('\n')
    .flatMap((line, index) =>
      line.trim() ? [parse(Query, line, `${queriesFile}:${index + 1}`)] : [],
    );
  if (queries.length === 0) throw new Error(`${queriesFile} holds no query.`);
  const tools = catalog.map(({ id, ...tool }) => ({ ...tool, name: id }));
  return { name: basename(resolve(folder)), tools, queries };
}

function textOf(file: string): string {
  return new TextDecoder().decode(readFileSync(file));
}

function parse<T>(schema: z.ZodType<T>, text: string, place: string): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${place}: ${problem.slice(0, 500)}`);
  }
}
