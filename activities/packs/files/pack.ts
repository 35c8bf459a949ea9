import type { BuiltInPack } from '../capability';
import { checkTool } from './checkout/check';
import { readingTools } from './checkout/reading';
import { writingTools } from './checkout/writing';
import { createFilesExport, descriptor as exporting } from './export';

/** What an agent with no tools of its own needs to work in its checkout. */
const checkoutTools = [...readingTools, checkTool, ...writingTools];

export const filesPack: BuiltInPack = {
  descriptors: [exporting, ...checkoutTools.map(({ descriptor }) => descriptor)],
  create: (dependencies) => [createFilesExport(dependencies), ...checkoutTools],
};
