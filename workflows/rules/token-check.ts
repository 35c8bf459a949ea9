import type { Diagnostic } from '../protocol/kernel';
import type { EntryOf } from '../protocol/kernel-record';
import type { KernelState } from './kernel-state';
import { staleBindings } from './plan-check';

/** Why `commit` may not take this token; empty if it may. */
export function checkToken(
  { token, binding, atMs }: Omit<EntryOf<'presented'>, 'kind' | 'diagnostics'>,
  { issued, spent }: Pick<KernelState, 'issued' | 'spent'>,
): Diagnostic[] {
  const claims = issued.get(token)?.claims;
  if (!claims) return refuse('TOKEN_UNKNOWN', 'This token was not issued in this turn.');
  if (claims.purpose === 'preview') {
    return refuse('TOKEN_PREVIEW_ONLY', "A preview's token commits nothing.");
  }
  const other = (['plan', 'base', 'catalog', 'grant', 'lease'] as const).find(
    (part) => claims.binding[part] !== binding[part],
  );
  if (other) return refuse('TOKEN_MISMATCH', `This token was issued for another ${other}.`);
  if (spent.has(token)) {
    return refuse('TOKEN_SPENT', 'This token has been used.', 'Do not commit the plan again.');
  }
  if (atMs >= claims.expiresAtMs) return refuse('TOKEN_EXPIRED', 'This token has expired.');
  return staleBindings(claims.binding.revisions, binding.revisions);
}

function refuse(
  code: Diagnostic['code'],
  message: string,
  mend = 'Call validate for this plan, and commit with the token that it gives.',
): Diagnostic[] {
  return [{ code, at: 'token', message: `${message} This call wrote nothing.`, mend }];
}
