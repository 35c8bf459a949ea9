import { CountersignError } from '@countersign/workflows/protocol/errors';
import { listed } from '@countersign/workflows/rules/wording';
import { modes, readTree } from '../../workspaces/objects';
import type { PackDependencies, Subject } from '../capability';

export type ReadFile = (path: string, mostBytes: number) => Promise<Buffer>;

/** Reads from the Artifact's tree in git, so no path can lead to a file of this machine. */
export async function openArtifact(
  { goal, artifact }: Subject,
  { workspaces }: Pick<PackDependencies, 'workspaces'>,
): Promise<ReadFile> {
  if (!artifact) {
    const message =
      "Only a Goal's adoption can mail files, since only it has a verified Artifact. Give `text`.";
    throw new CountersignError('refused', message);
  }
  const { mirror } = await workspaces.open({ goalId: goal.id, base: goal.base, artifact });
  const tree = await readTree(mirror.git, artifact.tree);
  return async (path, mostBytes) => {
    const entry = tree.get(Buffer.from(path.replace(/^\.\//, '')).toString('latin1'));
    if (entry?.mode !== modes.file && entry?.mode !== modes.executable) {
      const written = artifact.files.filter(({ change }) => change !== 'deleted');
      const others =
        listed(
          written.map((file) => file.path),
          5,
        ) || 'none';
      const message = `The Artifact has no regular file ${path} to mail. The agent wrote: ${others}.`;
      throw new CountersignError('refused', message);
    }
    if (entry.sizeBytes > mostBytes) {
      const message = `${path} has ${entry.sizeBytes} bytes, and the mail has room for ${mostBytes}. Adopt it with files.export instead.`;
      throw new CountersignError('too_large', message);
    }
    return mirror.git.bytes(['cat-file', 'blob', entry.id]);
  };
}

/** UTF-8, or UTF-16 with a byte order mark. */
export function textIn(bytes: Buffer, path: string): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (text.includes('\0')) throw new Error('It is binary');
    return text;
  } catch (cause) {
    const message = `${path} is not UTF-8 text, so it cannot be the mail's body. List it under \`attach\` instead.`;
    throw new CountersignError('refused', message, { cause });
  }
}
