import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Host } from './host';
import { entriesOf, trace } from './host-paths';
import { managerFolders } from './toolchains';

/**
 * Some toolchains find their files through HOME, which is a scratch folder inside. Pointers there
 * keep them working with no variable added to the environment. The home may have been used, so
 * whatever stands in a pointer's place is left alone, and no link in it is followed.
 */
export async function furnishHome(home: string, host: Host): Promise<void> {
  for (const { name, path } of managerFolders(host)) {
    await symlink(path, join(home, name)).catch(() => {});
  }

  const local = join(host.userHome, '.local');
  if (!host.path.includes(join(local, 'bin'))) return;
  for (const python of entriesOf(join(local, 'lib'))) {
    const packages = join(trace(home).real, '.local/lib', basename(python), 'site-packages');
    if (!/^python\d/.test(basename(python)) || trace(packages).links.length > 0) continue;
    // For what `pip install --user` put there. Unlike a link, this leaves the folder writable.
    const pointer = `${join(python, 'site-packages')}\n`;
    await mkdir(packages, { recursive: true })
      .then(() => writeFile(join(packages, 'owner.pth'), pointer, { flag: 'wx' }))
      .catch(() => {});
  }
}
