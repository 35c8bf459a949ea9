import { addHosts, captures, hostsOf, plainUrl } from './hosts';
import { isOnPath, type Probe, type Project } from './probe';

const requirementFiles = [
  'requirements.txt',
  'requirements-dev.txt',
  'requirements-test.txt',
  'dev-requirements.txt',
  'test-requirements.txt',
];
const settingsFiles = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini'];

export async function detectPython(probe: Probe): Promise<Project | null> {
  const requirements = requirementFiles.filter(probe.has);
  const marks = [
    ...requirements,
    ...[...settingsFiles, 'pytest.ini', 'conftest.py'].filter(probe.has),
  ];
  if (marks.length === 0) return null;
  const said = (await Promise.all(marks.map(probe.read))).join('\n');
  const usesPytest = /pytest/.test(said) || probe.has('pytest.ini') || probe.has('conftest.py');
  const hasTestsFolder = probe.has('tests') && !probe.has('tests/__init__.py');
  const runner = usesPytest ? 'pytest' : `unittest discover${hasTestsFolder ? ' -s tests' : ''}`;
  const checks = [`.venv/bin/python -m ${runner}`];

  if (probe.has('uv.lock') && isOnPath('uv', probe.env)) {
    const urls = captures(await probe.read('uv.lock'), /(?:registry|url) = "(https?:\/\/[^"]+)"/g);
    return { setup: 'uv sync --frozen --all-extras', checks, hosts: hostsOf(urls), advice: [] };
  }
  const pyproject = await probe.read('pyproject.toml');
  const isPackage =
    probe.has('setup.py') || /^\[(project|build-system|tool\.poetry)\]/m.test(pyproject);
  const wanted = [
    ...requirements.map((name) => `-r ${name}`),
    ...(isPackage ? [`-e ${withTestExtras(pyproject)}`] : []),
    ...(usesPytest ? ['pytest'] : []),
  ];
  if (wanted.length === 0) return { checks: [`python3 -m ${runner}`], hosts: [], advice: [] };

  const index = await pipIndex(probe);
  const install = [
    '.venv/bin/pip install --quiet',
    ...(index ? [`--index-url ${index}`] : []),
    ...wanted,
  ];
  const advice = index
    ? 'the host that your package index keeps its files on, if that is another; a refused setup names it'
    : 'the hosts of your package index and of its files: pip did not tell them';
  return {
    setup: `python3 -m venv .venv && ${install.join(' ')}`,
    checks,
    hosts: hostsOf([index, ...captures(said, /^--(?:extra-)?index-url[ =](\S+)/gm)]),
    advice: [addHosts(advice)],
  };
}

function withTestExtras(pyproject: string): string {
  const [table = ''] = captures(
    pyproject,
    /^\[project\.optional-dependencies\]([\s\S]*?)(?=^\[|$(?![\s\S]))/gm,
  );
  const extra = ['test', 'tests', 'testing', 'dev'].find((name) =>
    new RegExp(`^${name} *=`, 'm').test(table),
  );
  return extra ? `'.[${extra}]'` : '.';
}

/** pip's help is the one place where it tells the index in force, configured or built in. */
async function pipIndex(probe: Probe): Promise<string | undefined> {
  const help = await probe.ask('python3', '-m', 'pip', 'install', '--help');
  return plainUrl(
    /--index-url <url>[\s\S]{0,200}?\(default:?\s+([^)]+)\)/.exec(help)?.[1]?.replace(/\s+/g, ''),
  );
}
