import { expect, it } from 'vitest';
import { createSecrets } from './secrets';
import { secretsOfService } from './service-secrets';

it('hides a resolved secret as it is, in JSON, in a URL and in base64', async () => {
  const value = 'dummy "key"/with+odd bits';
  const secrets = createSecrets({ KEY: value });
  await secrets.resolve({ env: 'KEY' }, 'The test');

  const spellings = [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value),
    btoa(value),
  ];
  for (const spelling of spellings) {
    expect(secrets.scrub(`a ${spelling} b`)).toMatch(/^a \[secret\]=* b$/);
    expect(secrets.foundIn(Buffer.from(`a ${spelling} b`))).toBe(true);
  }
  expect(secrets.foundIn(Buffer.from('dummy'))).toBe(false);
});

it('says what to do about a secret that is missing', async () => {
  const secrets = createSecrets({});

  await expect(secrets.resolve({ env: 'KEY' }, 'It')).rejects.toThrow('Set it and restart');
  await expect(secrets.resolve({ file: '/no/such' }, 'It')).rejects.toThrow(
    'Write the secret there',
  );
});

it('leaves text that PostgreSQL can store', () => {
  expect(createSecrets({}).scrub('a\0b\ud800')).toBe('a\uFFFDb\uFFFD');
});

it("hides the database's password in its address, and leaves the plain word alone", () => {
  const url = 'postgres://me:postgres@127.0.0.1:5432/db';
  const { scrub } = secretsOfService({ DATABASE_URL: url });

  expect(scrub(url)).toBe('postgres://me[secret]/db');
  expect(scrub('we use postgres')).toBe('we use postgres');
});
