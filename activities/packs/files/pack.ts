import type { BuiltInPack } from '../capability';
import { createFilesExport, descriptor as exporting } from './export';

export const filesPack: BuiltInPack = {
  descriptors: [exporting],
  create: (dependencies) => [createFilesExport(dependencies)],
};
