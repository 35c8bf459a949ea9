import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Host } from './host';
import { entriesOf } from './host-paths';
import { managerFolders } from './toolchains';

/**
 * Some toolchains find their files through HOME, which is a scratch folder inside. Pointers there
 * keep them working with no variable added to the environment.
 */
export async function furnishHome(home: string, host: Host): Promise<void> {
  // A home that has been used is the agent's: a link of its making could lead our writes anywhere.
  if (entriesOf(home).length > 0) return;
  for (const { name, path } of managerFolders(host)) await symlink(path, join(home, name));

  const local = join(host.userHome, '.local');
  if (!host.path.includes(join(local, 'bin'))) return;
  for (const python of entriesOf(join(local, 'lib'))) {
    if (!/^python\d/.test(basename(python))) continue;
    // For what `pip install --user` put there. Unlike a link, this leaves the folder writable.
    const packages = join(home, '.local/lib', basename(python), 'site-packages');
    await mkdir(packages, { recursive: true });
    await writeFile(join(packages, 'owner.pth'), `${join(python, 'site-packages')}\n`);
  }
}
