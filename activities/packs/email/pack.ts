import type { BuiltInPack } from '../capability';
import { createEmailSend, descriptor } from './send';

export const emailPack: BuiltInPack = {
  descriptors: [descriptor],
  create: (dependencies) => [createEmailSend(dependencies)],
};
