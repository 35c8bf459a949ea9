import { z } from 'zod';
import type { Usage } from '../../budgets/prices';
import { callLimits } from '../call-limits';
import { Refusal, unbounded } from '../refusal';

export type Json = Record<string, unknown>;

/** One API's way to ask for a reply, to limit it, and to report what it used. */
export interface Format {
  /** The output limit that is set when a request has none. */
  defaultOutputTokens: number;
  /** The most that one image comes to, on any of the API's models. */
  imageTokens: number;
  /** Throws a Refusal for whatever cannot be bounded. */
  read(body: Json): Demand;
  /** The body to send. */
  write(body: Json, call: { model: string; outputTokens: number }): Json;
  /** Reads an event of a stream, or a whole reply. `before` is the usage so far. */
  observe(event: unknown, before: Usage | null): Reading;
}

/** What a request asks for, as far as that bears on its cost. */
export interface Demand {
  outputTokens: number | null;
  replies: number;
  media: Medium[];
  tools: boolean;
  thinking?: boolean;
  longCache?: boolean;
  /** A stored reply, whose whole conversation is billed as input again. */
  previousResponse?: string;
}

/** Content whose tokens do not follow from its bytes. */
export interface Medium {
  kind: 'image' | 'document';
  bytes: number;
}

export interface Reading {
  usage?: Usage;
  /** The model has stopped, so usage from here on is the last word. */
  finished?: boolean;
  /** It stopped at the output limit. */
  cut?: boolean;
  responseId?: string;
}

export const noUsage: Usage = {
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  longCacheWrite: 0,
  output: 0,
};

export const Tokens = z.int().nonnegative().max(1_000_000_000);
export const OutputLimit = z.int().positive().nullish();
export const Replies = z.int().positive().max(callLimits.replies).nullish();

const partDepth = 8;

export function isJson(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseRequest<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Refusal(400, `The request's "${issue?.path.join('.')}" is wrong: ${issue?.message}.`);
}

/** The objects in `value` and those below them by way of `keys`. A tool's arguments are not parts. */
export function partsOf(value: unknown, keys: string[], depth = 0): Json[] {
  const parts = (Array.isArray(value) ? value : [value]).filter(isJson);
  if (parts.length > 0 && depth > partDepth) {
    throw new Refusal(400, `The request's content is nested over ${partDepth} levels deep.`);
  }
  return parts.flatMap((part) => [
    part,
    ...keys.flatMap((key) => partsOf(part[key], keys, depth + 1)),
  ]);
}

/** Some servers match names in any case, and would obey a `Max_Tokens` that we never read. */
export function refuseFields(body: Json, fields: { read: string[]; refused: string[] }): void {
  for (const [name, value] of Object.entries(body)) {
    const plain = name.normalize('NFKC').toLowerCase();
    if (plain !== name && (plain === 'model' || fields.read.includes(plain))) {
      throw new Refusal(400, `The request's "${name}" must be spelled "${plain}".`);
    }
    if (fields.refused.includes(plain) && !isOff(value)) {
      throw unbounded(`"${name}"`, 'Leave it out.');
    }
  }
}

function isOff(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isJson(value) ? value.type === 'disabled' : value === null || value === false;
}

export function refuseDearerTier(field: string, tier: string | null | undefined): void {
  if (tier && !/^(auto|default|flex|standard|standard_only|global|unspecified)$/i.test(tier)) {
    throw unbounded(`"${field}: ${tier}", which has prices of its own,`, 'Leave it out.');
  }
}

export function providerTool(name: string): Refusal {
  return unbounded(
    `the tool "${name}", which the provider runs and bills,`,
    "Turn it off in the agent's settings.",
  );
}

/** Its size is unknown, and a provider that fetches addresses would be a way round the door. */
export function remoteContent(): Refusal {
  return unbounded('content that is given by address or id', 'Send it inside the request.');
}

export function audioOrVideo(): Refusal {
  return unbounded('audio, video or generated images', 'Send and ask for text only.');
}

/** A lower limit must still leave room to answer after thinking. */
export function thinkingWithin(budgetTokens: number, outputTokens: number): number {
  const half = Math.max(callLimits.leastThinkingOutputTokens, outputTokens) / 2;
  return Math.min(budgetTokens, Math.floor(half));
}
