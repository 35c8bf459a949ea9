import { uploadFile } from '@countersign/activities/goals/upload-file';
import { DEFAULT_PROJECT, Digest, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const blobUpload = signedIn
  .input(z.object({ project: Name.default(DEFAULT_PROJECT), base64: z.string() }))
  .output(z.object({ digest: Digest }))
  .mutation(async ({ ctx, input }) => ({
    digest: await uploadFile(ctx, input.project, Buffer.from(input.base64, 'base64')),
  }));
