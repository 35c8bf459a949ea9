import { readingSource } from './clerk-reading';
import { writingSource } from './clerk-writing';

/**
 * Runs inside the sandbox, and answers each line of JSON with one. It is text so that it needs no
 * file of ours there. It follows no link, so the path that was judged is the one that is touched.
 */
export const clerkSource = String.raw`
const [fs, paths] = [require('node:fs'), require('node:path')];
process.title = 'countersign-files';
const mostBytes = 16 * 1024 * 1024;

const refuse = (message) => { throw Object.assign(new Error(message), { isRefusal: true }); };
const nameOf = ({ prefix, path }) => prefix + path || '.';
const plural = (count, noun) => count + ' ' + noun + (count === 1 ? '' : 's');

// What is at a place, or undefined. The last part of the path may be a link.
function look({ root, path, prefix }) {
  const parts = path.split('/');
  for (let depth = 1; depth < parts.length; depth++) {
    const above = { root, prefix, path: parts.slice(0, depth).join('/') };
    const stats = fs.lstatSync(fileAt(above), { throwIfNoEntry: false });
    if (!stats) return undefined;
    refuseLink(above, stats);
    if (!stats.isDirectory()) refuse(nameOf(above) + ' is a file, so nothing can lie under it.');
  }
  return fs.lstatSync(path ? fileAt({ root, path }) : root + '/', { throwIfNoEntry: false });
}

function fileAt({ root, path }) { return paths.join(root, path); }

function find(place) {
  return look(place) ?? refuse(nameOf(place) + ' does not exist. Look for it with files.list.');
}

function refuseLink(place, stats) {
  if (!stats.isSymbolicLink()) return;
  refuse(nameOf(place) + ' is a symlink to ' + fs.readlinkSync(fileAt(place)) +
    ', and links are not followed. Name the real path.');
}

function refuseFolder(place, stats) {
  if (stats.isDirectory()) refuse(nameOf(place) + ' is a folder. Name one file: files.list shows them.');
}

// Bytes that are not Unicode are read as Latin-1, which writes every one of them back as it was.
function load(place) {
  const stats = find(place);
  refuseLink(place, stats);
  refuseFolder(place, stats);
  if (!stats.isFile()) refuse(nameOf(place) + ' is not a regular file.');
  if (stats.size > mostBytes) refuse(nameOf(place) + ' is over 16 MB, too large to open.');
  const bytes = fs.readFileSync(fileAt(place));
  const mark = ['efbbbf', 'fffe', 'feff'].find((hex) => bytes.toString('hex', 0, 3).startsWith(hex)) ?? '';
  const body = bytes.subarray(mark.length / 2);
  const isWide = mark.length === 4 && body.length % 2 === 0;
  const encoding = isWide ? 'utf16le' : require('node:buffer').isUtf8(body) ? 'utf8' : 'latin1';
  const text = (isWide && mark === 'feff' ? body.swap16() : body).toString(encoding);
  if (text.includes('\0')) refuse(nameOf(place) + ' is binary (' + stats.size + ' bytes), and only text can be opened.');
  return { text, encoding, mark };
}

function save(place, { text, encoding, mark }) {
  const unfit = encoding === 'latin1' && /[^\0-\xff]/u.exec(text);
  if (unfit) refuse(nameOf(place) + ' is not in Unicode, and cannot hold "' + unfit[0] + '". Use an escape or another character.');
  const body = Buffer.from(text, encoding);
  if (encoding === 'utf16le' && mark === 'feff') body.swap16();
  fs.writeFileSync(fileAt(place), Buffer.concat([Buffer.from(mark, 'hex'), body]));
}

const verbs = {};
${readingSource}
${writingSource}

require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const order = JSON.parse(line);
  let reply;
  try {
    reply = verbs[order.verb](order);
  } catch (error) {
    const failure = 'Could not ' + order.verb + ' ' + nameOf(order.place) + ': ' + error.message.split(',')[0] + '.';
    reply = { refused: error.isRefusal ? error.message : failure };
  }
  process.stdout.write(JSON.stringify(reply, (_, value) => value?.toWellFormed?.() ?? value) + '\n');
});
`;
