import type { BuiltInPack } from '../capability';

export const emailPack: BuiltInPack = { descriptors: [], create: () => [] };
