import { z } from 'zod';
import { addHosts, captures, hostsOf, plainUrl } from './hosts';
import type { Probe, Project } from './probe';

const Dependencies = z.record(z.string(), z.unknown()).catch({});
const Manifest = z.object({
  packageManager: z.string().catch(''),
  scripts: z.object({ test: z.string().catch('') }).catch({ test: '' }),
  dependencies: Dependencies,
  devDependencies: Dependencies,
  optionalDependencies: Dependencies,
  workspaces: z.unknown().optional(),
});
type Manifest = z.infer<typeof Manifest>;

const lockfiles = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
const tools = ['pnpm', 'yarn', 'npm'] as const;
type Tool = (typeof tools)[number];

export async function detectNode(probe: Probe): Promise<Project | null> {
  if (!probe.has('package.json')) return null;
  const manifest = parseManifest(await probe.read('package.json'));
  if (!manifest) {
    return {
      checks: [],
      hosts: [],
      advice: ['package.json is not valid JSON, so it was not used.'],
    };
  }
  const tool =
    tools.find((name) => manifest.packageManager.startsWith(`${name}@`)) ??
    tools.find((name) => lockfiles[name].some(probe.has)) ??
    'npm';
  const { test } = manifest.scripts;
  const checks = test && !test.includes('no test specified') ? [`${tool} test`] : [];
  const { dependencies, devDependencies, optionalDependencies, workspaces } = manifest;
  const needed = Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies });
  if (needed.length === 0 && !workspaces && !probe.has('pnpm-workspace.yaml')) {
    return { checks, hosts: [], advice: [] };
  }
  return { checks, ...(await detectInstall(probe, tool, manifest)) };
}

function parseManifest(text: string): Manifest | null {
  try {
    return Manifest.parse(JSON.parse(text.replace(/^\uFEFF/, '')));
  } catch {
    return null;
  }
}

async function detectInstall(
  probe: Probe,
  tool: Tool,
  manifest: Manifest,
): Promise<Omit<Project, 'checks'>> {
  const lockfile = await committedLockfile(probe, tool);
  const locked = lockfile ? await probe.read(lockfile) : '';
  const isModernYarn =
    tool === 'yarn' &&
    (/^yarn@(?!1\.)/.test(manifest.packageManager) || locked.includes('__metadata:'));
  const setting = isModernYarn ? 'npmRegistryServer' : 'registry';
  const registry = plainUrl(await probe.ask(tool, 'config', 'get', setting));
  const hosts = hostsOf([
    registry,
    ...captures(await probe.read('.npmrc'), /^@[^:\n]+:registry *= *"?([^\s"]+)/gm),
    ...captures(locked, /(?:"resolved": "|^ {2}resolved "|tarball: )(https?:\/\/[^\s",}]+)/gm),
  ]);
  const advice = registry
    ? []
    : [addHosts(`your registry's host: \`${tool} config get ${setting}\` did not tell it`)];

  // Setup has a scratch home and no variables, so it must be told what the user's settings say.
  if (isModernYarn) {
    const install = lockfile ? 'yarn install --immutable' : 'yarn install';
    return {
      setup: registry ? `YARN_NPM_REGISTRY_SERVER=${registry} ${install}` : install,
      hosts,
      advice,
    };
  }
  const install = {
    npm: lockfile
      ? 'npm ci --no-audit --no-fund'
      : 'npm install --no-package-lock --no-audit --no-fund',
    pnpm: `pnpm install ${lockfile ? '--frozen-lockfile' : '--no-lockfile'}`,
    yarn: `yarn install ${lockfile ? '--frozen-lockfile' : '--no-lockfile'}`,
  }[tool];
  return { setup: registry ? `${install} --registry=${registry}` : install, hosts, advice };
}

/** A lockfile that git does not have, as after a first `npm install`, is not in the base. */
async function committedLockfile(probe: Probe, tool: Tool): Promise<string | undefined> {
  const committed = await probe.ask(
    'git',
    'ls-tree',
    '--name-only',
    'HEAD',
    '--',
    ...lockfiles[tool],
  );
  return lockfiles[tool].find((name) => committed.split('\n').includes(name));
}
