/** The part of the clerk's source that lists, searches and reads. */
export const readingSource = String.raw`
const mostFiles = 200000;

// A pattern may backtrack for ever, and only a script's timeout can stop one.
function inTime(timeoutMs, work) {
  try {
    return require('node:vm').runInNewContext('work()', { work }, { timeout: timeoutMs });
  } catch (error) {
    if (error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    refuse('The search was ended after ' + timeoutMs / 1000 + 's. Simplify the pattern, or name a smaller folder.');
  }
}

function known({ root, path }) {
  const words = ['--literal-pathspecs', 'ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', path || '.'];
  const env = { ...process.env, GIT_DIR: root + '/.git', GIT_WORK_TREE: root };
  const { status, stdout } = require('node:child_process').spawnSync('git', words, { cwd: root, env, maxBuffer: 2 ** 26 });
  return status === 0 ? [...new Set(stdout.toString().split('\0'))].filter(Boolean) : [];
}

function walk({ root, path }, found = []) {
  for (const entry of fs.readdirSync(fileAt({ root, path }), { withFileTypes: true })) {
    const child = paths.join(path, entry.name);
    if (/^(\.git|node_modules)$/i.test(entry.name)) continue;
    if (entry.isDirectory()) walk({ root, path: child }, found);
    else if (found.push(child) > mostFiles) refuse('There are too many files. Name a smaller folder.');
  }
  return found;
}

const orNothing = (work) => { try { return work(); } catch { return undefined; } };

// Those that git does not ignore. In a folder that it ignores as a whole, all of them.
function filesUnder(place) {
  const stats = find(place);
  refuseLink(place, stats);
  if (!stats.isDirectory()) return [place];
  const listed = known(place);
  return (listed.length > 0 ? listed : walk(place)).sort()
    .map((path) => ({ ...place, path }))
    .filter((file) => orNothing(() => look(file)));
}

function matching(files, { glob, place }) {
  const pattern = glob && new RegExp(glob);
  const names = ({ path }) => [path, paths.relative(place.path, path), paths.basename(path)];
  return files.filter((file) => !pattern || names(file).some((name) => pattern.test(name)));
}

function fitting(lines, room) {
  const end = lines.findIndex((line) => (room -= line.length + 3) < 0);
  return end < 0 ? lines : lines.slice(0, Math.max(end, 1));
}

function linesOf(text) {
  const lines = text.split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

const more = (left, noun, next) => (left > 0 ? [plural(left, 'more ' + noun) + ': ' + next] : []);
const noted = (notes) => (notes.length > 0 ? { cut: notes.join('; ') } : {});

verbs.list = (order) => {
  const { place, skip, room, timeoutMs } = order;
  const under = filesUnder(place);
  const all = inTime(timeoutMs, () => matching(under, order)).map(nameOf);
  const files = fitting(all.slice(skip), room);
  const next = skip + files.length;
  return { files, total: all.length, ...noted(more(all.length - next, 'file', 'narrow it, or give skip: ' + next)) };
};

verbs.grep = (order) => {
  const { place, skip, room, timeoutMs } = order;
  const pattern = new RegExp(order.pattern, order.flags);
  const under = filesUnder(place);
  const found = [];
  let [total, unread] = [0, 0];
  inTime(timeoutMs, () => {
    for (const file of matching(under, order)) {
      const text = file === place ? load(file).text : orNothing(() => load(file).text);
      if (text === undefined) unread++;
      linesOf(text ?? '').forEach((line, index) => {
        const at = line.search(pattern);
        if (at < 0 || ++total <= skip || found.length > room / 8) return;
        const start = line.length > 200 ? Math.max(at - 80, 0) : 0;
        const part = (start > 0 ? '…' : '') + line.slice(start, start + 200) + (line.length > start + 200 ? '…' : '');
        found.push(nameOf(file) + ':' + (index + 1) + ':' + part);
      });
    }
  });
  const matches = fitting(found, room);
  const next = skip + matches.length;
  const notes = more(total - next, 'line', 'narrow it, or give skip: ' + next);
  if (unread > 0) notes.push(plural(unread, 'file') + ' not searched: binary, a link, or over 16 MB');
  return { matches, total, ...noted(notes) };
};

verbs.read = ({ place, from, to = Infinity, column, room }) => {
  const { text, encoding } = load(place);
  const all = linesOf(text);
  if (from > Math.max(all.length, 1)) refuse(nameOf(place) + ' has ' + plural(all.length, 'line') + ', so there is no line ' + from + '.');
  const asked = all.slice(from - 1, to).map((line, index) => (index === 0 ? line.slice(column - 1) : line));
  const shown = fitting(asked, room);
  const whole = shown.join('\n');
  const next = from + shown.length;
  const notes = [
    ...more(whole.length - room, 'character', 'give from: ' + from + ', column: ' + (column + room)),
    ...more(asked.length - shown.length, 'line', 'give from: ' + next),
  ];
  const reading = encoding === 'latin1' ? { encoding: 'unknown, shown as Latin-1' } : {};
  return { text: whole.slice(0, room), from, to: next - 1, lines: all.length, ...reading, ...noted(notes) };
};
`;
