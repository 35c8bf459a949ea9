import { entriesOf } from './host-paths';

const folders = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

// Named one by one, since /etc also holds private keys and the passwords of package mirrors.
const settings = [
  'alternatives',
  'ca-certificates',
  'crypto-policies',
  'fonts',
  'ld.so.cache',
  'ld.so.conf',
  'ld.so.conf.d',
  'localtime',
  'maven/logging',
  'maven/m2.conf',
  'mime.types',
  'os-release',
  'pki/ca-trust',
  'pki/java',
  'pki/tls/cert.pem',
  'pki/tls/certs',
  'pki/tls/openssl.cnf',
  'protocols',
  'services',
  'ssl/ca-bundle.pem',
  'ssl/cert.pem',
  'ssl/certs',
  'ssl/openssl.cnf',
  'terminfo',
  'timezone',
];

/** What every sandbox is shown of the operating system. */
export function systemPaths(): string[] {
  const languages = entriesOf('/etc').filter((path) => /^\/etc\/(java|python|perl|php)/.test(path));
  return [...folders, ...settings.map((name) => `/etc/${name}`), ...languages];
}
