import { makeRepository } from '@countersign/activities/workspaces/make-repository';
import { accountFiles } from './project/accounts';
import { applicationFiles } from './project/application';
import { surroundingFiles } from './project/surroundings';
import { testFiles } from './project/tests';

const files = { ...surroundingFiles, ...accountFiles, ...applicationFiles, ...testFiles };

export function generateRepository(folder: string): Promise<void> {
  return makeRepository(folder, { files, message: 'Release 1.2.0', env: process.env });
}
