import type { Artifact } from '@countersign/workflows/protocol/artifact';
import { Attachment, type Goal } from '@countersign/workflows/protocol/goal';
import { putBlob } from '../ledger/blobs';
import type { Dependencies } from '../service/dependencies';
import { modes, readContents, readTree } from '../workspaces/objects';
import { textOf } from '../workspaces/raw-path';

type Needs = Pick<Dependencies, 'db' | 'workspaces'>;

const MOST_FILES = 50;

/**
 * An Artifact as the next Goal's attachments: its files, or one patch. A change to a repository is
 * always a patch, since this worker may not reach that repository.
 */
export async function attachmentsOf(
  needs: Needs,
  goal: Goal,
  artifact: Artifact,
): Promise<Attachment[]> {
  const names = artifact.files.map(({ path }) => flat(path));
  const fitsAsFiles =
    artifact.type === 'file' &&
    names.length <= MOST_FILES &&
    new Set(names).size === names.length &&
    names.every(
      (name) => Buffer.byteLength(name) <= 255 && Attachment.shape.name.safeParse(name).success,
    );
  const attachments = fitsAsFiles
    ? await filesOf(needs, goal, artifact)
    : [{ name: 'change.patch', digest: artifact.patch ?? artifact.diff }];
  const { project } = goal.submission;
  const data = attachments.map(({ digest }) => ({ project, digest }));
  await needs.db.upload.createMany({ data, skipDuplicates: true });
  return attachments;
}

async function filesOf(
  { db, workspaces }: Needs,
  { id: goalId, base }: Goal,
  artifact: Artifact,
): Promise<Attachment[]> {
  const { mirror } = await workspaces.open({ goalId, base, artifact });
  try {
    const files = [...(await readTree(mirror.git, artifact.tree))].filter(
      ([, { mode }]) => mode === modes.file || mode === modes.executable,
    );
    const contents = await readContents(
      mirror.git,
      files.map(([, { id }]) => id),
    );
    const attachments: Attachment[] = [];
    for (const [path, { id }] of files) {
      const bytes = contents.get(id);
      if (!bytes) throw new Error(`The Artifact of ${goalId} lacks the content ${id}`);
      attachments.push({ name: flat(textOf(path)), digest: await putBlob(db, bytes) });
    }
    return attachments;
  } finally {
    await workspaces.release(goalId, base);
  }
}

/** An attachment has no folder. */
function flat(path: string): string {
  return path.replaceAll('/', '--');
}
