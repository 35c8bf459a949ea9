import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const variables = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'CURL_CA_BUNDLE',
  'REQUESTS_CA_BUNDLE',
  'PIP_CERT',
  'GIT_SSL_CAINFO',
  'CARGO_HTTP_CAINFO',
  'NIX_SSL_CERT_FILE',
];

/**
 * The certificate authorities that the service was told to trust, for a program that goes through
 * the door. TLS passes the door unopened, so the program itself must trust a company's mirror.
 */
export function trustEnv(env: NodeJS.ProcessEnv): {
  env: Record<string, string>;
  mounts: string[];
} {
  const settings = variables
    .map((name) => ({ name, paths: pathsIn(env[name] ?? '') }))
    .filter(({ paths }) => paths.length > 0);
  return {
    env: Object.fromEntries(settings.map(({ name, paths }) => [name, paths.join(':')])),
    mounts: [...new Set(settings.flatMap(({ paths }) => paths))],
  };
}

function pathsIn(value: string): string[] {
  return value
    .split(':')
    .filter((path) => existsSync(path))
    .map((path) => resolve(path));
}
