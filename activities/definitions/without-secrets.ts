import type { Playbook } from '@countersign/workflows/protocol/playbook';
import type { Source } from '@countersign/workflows/protocol/source';
import type { Watch } from '@countersign/workflows/protocol/watch';

// As those who are not admins see them. The rest of an address, or an argument, often holds a token.

export function playbookWithoutSecrets(playbook: Playbook): Playbook {
  const triggers = playbook.triggers.map(({ webhook, ...rest }) => ({
    ...rest,
    ...(webhook && { webhook: { ...webhook, secret: { env: 'HIDDEN' } } }),
  }));
  return { ...playbook, triggers };
}

export function watchWithoutSecrets(watch: Watch): Watch {
  return { ...watch, sources: watch.sources.map(sourceWithoutSecrets) };
}

function sourceWithoutSecrets(source: Source): Source {
  const { http, feed, command, env, push, network, mounts, ...rest } = source;
  if (http) return { ...rest, http: { url: originOf(http.url), headers: {} } };
  if (feed) return { ...rest, feed: originOf(typeof feed === 'string' ? feed : feed.url) };
  if (command) return { ...rest, command: [programOf(command)] };
  return push ? { ...rest, push: true } : rest;
}

/** A shell command may begin by setting a variable, as in `TOKEN=… curl`. */
function programOf(command: string | string[]): string {
  const [first = ''] = typeof command === 'string' ? command.trim().split(/\s/, 1) : command;
  return first.includes('=') ? 'sh' : first;
}

function originOf(url: string): string {
  return url.replace(/^(\w+:\/\/[^/?#]*).*$/s, '$1');
}
