import type { BuiltInPack } from '../capability';
import { descriptor as call, createHttpCall } from './call';
import { createHttpGet, descriptor as get } from './get';

export const httpPack: BuiltInPack = {
  descriptors: [call, get],
  create: (dependencies) => [createHttpCall(dependencies), createHttpGet(dependencies)],
};
