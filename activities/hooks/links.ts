import type { HookAddress } from './hook-request';

/** Senders keep this address, so it never changes. */
export function hookUrl(publicUrl: string, address: HookAddress): string {
  return `${publicUrl}/hooks/${hookPath(address)}`;
}

export function hookPath({ project, kind, name, source }: HookAddress): string {
  return [project, kind, name, ...(source ? [source] : [])].join('/');
}
