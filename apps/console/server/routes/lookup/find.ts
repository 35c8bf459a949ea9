import { lookUp } from '@countersign/activities/lookup/look-up';
import { Found, LookupQuery } from '@countersign/workflows/protocol/lookup';
import { signedIn } from '../../trpc';

export const lookupFind = signedIn
  .input(LookupQuery)
  .output(Found)
  .query(({ ctx, input }) => lookUp(ctx, input));
