import type { BuiltInPack } from '../capability';

export const githubPack: BuiltInPack = { descriptors: [], create: () => [] };
