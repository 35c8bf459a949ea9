import picomatch from 'picomatch';

/** One that ends in a plain name also covers what lies under it, so `src` means `src/**`. */
function matcher(globs: string[]): (path: string) => boolean {
  const plain = globs.map((glob) => glob.replace(/^\.?\/+/, '').replace(/\/+$/, ''));
  const patterns = plain.flatMap((glob) => {
    if (glob === '' || glob === '.') return ['**'];
    return /\*[^/]*$/.test(glob) ? [glob] : [glob, `${glob}/**`];
  });
  const matches = picomatch(patterns, { dot: true, windows: false, nonegate: true, flags: 's' });
  return (path) => matches(path);
}

/** The changed paths that the write scope does not cover. A glob with a leading `!` takes away. */
export function outsideScope(paths: string[], write: string[] | null): string[] {
  if (write === null) return [];
  const granted = write.filter((glob) => !glob.startsWith('!'));
  const allowed = matcher(granted.length > 0 ? granted : ['**']);
  const excepted = matcher(write.filter((glob) => glob.startsWith('!')).map((g) => g.slice(1)));
  return paths.filter((path) => !allowed(path) || excepted(path));
}

const isTestOrRunnerSetting = matcher([
  '**/{test,tests,spec,specs,__tests__,__snapshots__,__mocks__,testdata,fixtures}',
  '**/{*.test.*,*.spec.*,*_test.*,*_spec.*,*-test.*,test.*,tests.*,test_*,test-*,*Test.*,*Tests.*}',
  '**/{package.json,.npmrc,.mocharc*,.taprc,jest.config.*,vitest.config.*,playwright.config.*}',
  '**/{conftest.py,pytest.ini,tox.ini,setup.cfg,pyproject.toml,noxfile.py}',
  '**/{Makefile,justfile,Rakefile,Cargo.toml,build.rs,pom.xml,build.gradle*,tsconfig*.json}',
]);

// A check that names such a file inspects it, and does not run it.
const isData = /\.(?:txt|md|csv|tsv|html|css|svg)$/;

/** The changed paths that are tests, configure a test runner, or are named by a command. */
export function editedTests(paths: string[], commands: string[]): string[] {
  const named = new Set(
    commands
      .flatMap((command) => command.split(/[\s'";&|()<>=]+/))
      .map((word) => word.replace(/^\.\//, ''))
      .filter((word) => !isData.test(word)),
  );
  return paths.filter((path) => named.has(path) || isTestOrRunnerSetting(path));
}
