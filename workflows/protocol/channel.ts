import { z } from 'zod';
import { documentHeader } from './document';
import { Name } from './primitives';

export const Connection = z.strictObject({
  kind: z.literal('connection'),
  ...documentHeader,
  name: Name,
});
export type Connection = z.infer<typeof Connection>;

export const Channel = z.strictObject({
  kind: z.literal('channel'),
  ...documentHeader,
  name: Name,
});
export type Channel = z.infer<typeof Channel>;
