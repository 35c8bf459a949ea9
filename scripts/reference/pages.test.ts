import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { referencePages } from './pages';

it('has reference pages that say what the descriptors say', () => {
  const docs = new URL('../../docs/reference/', import.meta.url);
  const pages = readdirSync(new URL('capabilities', docs)).map((name) => `capabilities/${name}`);
  const written = ['capabilities.md', ...pages].map((path) => [
    path,
    readFileSync(new URL(path, docs), 'utf8'),
  ]);
  expect(Object.fromEntries(written), 'They are stale. Run: npm run docs:capabilities').toEqual(
    Object.fromEntries(referencePages()),
  );
});
