import type { BuiltInPack } from '../capability';

export const httpPack: BuiltInPack = { descriptors: [], create: () => [] };
