export interface Folder<File> {
  /** Several levels, such as `src/cart`, where those above hold nothing else. */
  name: string;
  folders: Folder<File>[];
  files: File[];
}

/** Deeper than this, the rest of a path stays in its file's name. */
const MOST_LEVELS = 12;

function gather<File extends { path: string }>(
  name: string,
  files: File[],
  depth: number,
): Folder<File> {
  const below = new Map<string, File[]>();
  const own: File[] = [];
  for (const file of files) {
    const [next = '', ...rest] = file.path.split('/').slice(depth);
    if (rest.length === 0 || depth === MOST_LEVELS) own.push(file);
    else if (!below.get(next)?.push(file)) below.set(next, [file]);
  }
  const folders = [...below].map(([next, inside]) => gather(next, inside, depth + 1));
  const [only] = folders;
  if (depth > 0 && only && folders.length === 1 && own.length === 0) {
    return { ...only, name: `${name}/${only.name}` };
  }
  return { name, folders, files: own };
}

export function treeOf<File extends { path: string }>(files: File[]): Folder<File> {
  return gather('', files, 0);
}

/** The files as the tree lists them: each folder's folders, and then its own files. */
export function filesIn<File>({ folders, files }: Folder<File>): File[] {
  return [...folders.flatMap((folder) => filesIn(folder)), ...files];
}
