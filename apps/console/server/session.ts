import type { Actor } from '@countersign/workflows/rules/rights';
import { headers } from 'next/headers';
import { identify } from './identify';

/** For server components. */
export async function currentActor(): Promise<Actor | null> {
  return identify(await headers());
}
