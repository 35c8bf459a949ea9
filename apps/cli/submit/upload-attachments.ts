import { basename } from 'node:path';
import { digestOfBytes } from '@countersign/activities/ledger/digest';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Attachment } from '@countersign/workflows/protocol/goal';
import { limits } from '@countersign/workflows/protocol/limits';
import type { Api } from '../api/client';
import { readBytes } from '../files/read-bytes';

/** A Playbook runs when this machine is away, so the files that it attaches go with it. */
export async function withUploads(
  api: Api,
  definition: Definition,
  dryRun: boolean,
): Promise<Definition> {
  if (definition.kind !== 'playbook' || !Array.isArray(definition.goal.attach)) return definition;
  const { project, name, goal } = definition;
  const upload = async (path: string): Promise<Attachment> => {
    const bytes = await readBytes(path, limits.artifactBytes).catch((error) => {
      if (!(error instanceof CountersignError)) throw error;
      throw new CountersignError(
        error.code,
        `The Playbook "${name}" attaches ${path}: ${error.message}`,
      );
    });
    if (!dryRun) await api.blob.upload.mutate({ project, base64: bytes.toString('base64') });
    return { name: basename(path), digest: digestOfBytes(bytes) };
  };
  const attach = await Promise.all(
    definition.goal.attach.map((entry) => (typeof entry === 'string' ? upload(entry) : entry)),
  );
  return { ...definition, goal: { ...goal, attach } };
}
