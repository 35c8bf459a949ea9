import { fileURLToPath } from 'node:url';
import { createMigrator, type Migrator } from './migrator';

export const sourceFolder = fileURLToPath(new URL('.', import.meta.url));

/** Works from the checkout with no build, for tests and for writing migrations. */
export const sourceMigrator: Migrator = createMigrator({
  folder: sourceFolder,
  engineArguments: ['--import', 'tsx', 'engine/main.ts'],
});
