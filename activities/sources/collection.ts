import type { SecretReference } from '@countersign/workflows/protocol/document';
import type { Collected, Window } from '@countersign/workflows/protocol/record';
import type { Source } from '@countersign/workflows/protocol/source';
import { type Secrets, spellingsOf } from '../secrets/secrets';
import type { Dependencies } from '../service/dependencies';
import type { Rows } from './fault';
import { fillWindow } from './window';

export type CollectTools = Pick<
  Dependencies,
  'home' | 'log' | 'env' | 'secrets' | 'sandboxes' | 'gateway'
>;

/** One source being collected. */
export interface Collection {
  source: Source;
  window: Window;
  previous: Collected | null;
  /** The fields that the Watch's rules read. */
  ruleNames: string[];
  /** Aborts at `deadlineMs`, or when the Round is given up. */
  signal: AbortSignal;
  deadlineMs: number;
}

export type Gathered = Rows & Partial<Pick<Collected, 'modifiedAt' | 'memo'>>;

export interface Settings {
  values: Record<string, string>;
  /** Takes these secrets out of what the source gives back, which is stored. */
  hide(text: string): string;
}

/** Headers or variables, with their secrets and the window filled in. */
export async function resolveSettings(
  secrets: Secrets,
  { source, window }: Collection,
  written: Record<string, string | SecretReference>,
): Promise<Settings> {
  const [values, spellings]: [Record<string, string>, string[]] = [{}, []];
  for (const [name, value] of Object.entries(written)) {
    if (typeof value === 'string') values[name] = fillWindow(value, window);
    else {
      const secret = await secrets.resolve(value, `The source "${source.name}"`);
      const token = secret.replace(/^(?:bearer|basic|token) +/i, '');
      secrets.remember(token);
      spellings.push(...spellingsOf(token));
      values[name] = secret;
    }
  }
  // Not `secrets.scrub`: were the database's password "postgres", it would change an inventory.
  const hide = (text: string): string =>
    spellings.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
  return { values, hide };
}
