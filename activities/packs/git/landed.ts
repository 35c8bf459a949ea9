import { GitId } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { ReadBack } from '../capability';
import type { Branch } from './branch-ref';

export const Landed = z.object({ repository: z.string(), branch: z.string(), commit: GitId });

/** `words` completes "The branch main …". */
export function landedOn({ repository, name }: Branch, commit: string, words: string): ReadBack {
  return {
    state: 'landed',
    detail: `The branch ${name} ${words}.`,
    output: { repository: repository.address, branch: name, commit },
  };
}

export function targetOf({ repository, name }: Branch): string {
  return `${repository.address}#${name}`;
}
