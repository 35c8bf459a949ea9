import type { Artifact, Preview } from '@countersign/workflows/protocol/artifact';
import { changeBetween } from './between';
import type { ShownFile } from './diff-file';
import type { SentComment } from './notes';
import { parseSection } from './rows';

export interface Version extends Pick<Artifact, 'files' | 'previews' | 'diffCut'> {
  sections: Map<string, string>;
}

function touchesOf({ files, sections, previews = [], diffCut }: Version): Map<string, Touch> {
  // A cut may have fallen inside the last section.
  const cutAt = diffCut ? [...sections.keys()].at(-1) : undefined;
  return new Map(
    files.map((file) => {
      const section = file.path === cutAt ? undefined : sections.get(file.path);
      const preview = previews.find(({ path }) => path === file.path);
      return [file.path, { file, section, preview }];
    }),
  );
}

interface Touch {
  file: Artifact['files'][number];
  section: string | undefined;
  preview: Preview | undefined;
}

function previewBetween(path: string, earlier?: Touch, later?: Touch): Preview | undefined {
  const base = (earlier ?? later)?.preview?.before;
  const [before, after] = [earlier, later].map((touch) => (touch ? touch.preview?.after : base));
  return before === undefined || after === undefined ? undefined : { path, before, after };
}

/** The files that differ between two Artifacts of one base, and those of which a cut diff cannot tell. */
export function compareVersions(
  earlier: Version,
  later: Version,
): { files: ShownFile[]; unknown: string[] } {
  const [first, second] = [touchesOf(earlier), touchesOf(later)];
  const files: ShownFile[] = [];
  const unknown: string[] = [];
  for (const path of [...new Set([...first.keys(), ...second.keys()])].sort()) {
    const [old, now] = [first.get(path), second.get(path)];
    if ([old, now].some((touch) => touch && touch.section === undefined)) unknown.push(path);
    else if (old?.section !== now?.section) {
      const [from, to] = [old, now].map(
        (touch) => touch && { file: touch.file, section: touch.section ?? '' },
      );
      const remark = now
        ? (old && 'changed again') || 'now part of the change'
        : 'no longer part of the change';
      files.push({
        ...changeBetween(path, from, to),
        preview: previewBetween(path, old, now),
        remark,
      });
    }
  }
  return { files, unknown };
}

/** Comments on the earlier version, moved to their lines in the comparison. `apart` have none there. */
export function placeComments(
  comments: SentComment[],
  files: ShownFile[],
): { placed: SentComment[]; apart: SentComment[] } {
  const placed: SentComment[] = [];
  const apart: SentComment[] = [];
  for (const comment of comments) {
    const { rows } = parseSection(files.find(({ path }) => path === comment.path)?.section ?? '');
    // The earlier version is the comparison's `before`. A line that it had removed is in neither.
    if (comment.side === 'after' && rows.some(({ before }) => before === comment.line)) {
      placed.push({ ...comment, side: 'before' });
    } else apart.push(comment);
  }
  return { placed, apart };
}
