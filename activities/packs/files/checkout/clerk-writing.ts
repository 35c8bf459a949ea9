/** The part of the clerk's source that changes files. */
export const writingSource = String.raw`
const withEnding = (text, ending) => text.replace(/\r?\n/g, ending);

// That of the line at this offset or, if it has none, of the one before.
function endingAt(text, offset) {
  const next = text.indexOf('\n', offset);
  return text[(next < 0 ? text.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

function makeRoom(place) {
  fs.mkdirSync(paths.dirname(fileAt(place)), { recursive: true });
}

// Git keeps no empty folder, so one that stayed would mislead a check that runs here.
function tidyAbove({ root, path }) {
  for (let above = paths.dirname(path); above !== '.'; above = paths.dirname(above)) {
    try { fs.rmdirSync(fileAt({ root, path: above })); } catch { return; }
  }
}

verbs.edit = ({ place, old, replacement, count }) => {
  const file = load(place);
  const literal = old.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const pattern = new RegExp(literal.replace(/\r?\n/g, '\\r?\\n'), 'g');
  const offsets = Array.from(file.text.matchAll(pattern), (match) => match.index);
  if (offsets.length !== count) {
    const lines = offsets.slice(0, 10).map((offset) => file.text.slice(0, offset).split('\n').length);
    const mend = offsets.length === 0
      ? 'Read the lines again, and copy them exactly, with their indentation.'
      : 'See line ' + lines.join(', ') + '. Put more of the text around it in old, or give count: ' + offsets.length + '.';
    refuse('The old text occurs ' + plural(offsets.length, 'time') + ' in ' + nameOf(place) + ', not ' + count + ', so nothing was changed. ' + mend);
  }
  const text = file.text.replace(pattern, (_, offset) => withEnding(replacement, endingAt(file.text, offset)));
  save(place, { ...file, text });
  return { replaced: count };
};

verbs.write = ({ place, text, overwrite }) => {
  const stats = look(place);
  if (!stats) {
    makeRoom(place);
    fs.writeFileSync(fileAt(place), text, { flag: 'wx' });
    return { created: true };
  }
  const file = load(place);
  if (!overwrite) refuse(nameOf(place) + ' exists. Change it with files.edit, or give overwrite: true.');
  save(place, { ...file, text: file.text.includes('\n') ? withEnding(text, endingAt(file.text, 0)) : text });
  return { created: false };
};

verbs.move = ({ place, target }) => {
  refuseFolder(place, find(place));
  if (look(target)) refuse(nameOf(target) + ' exists. Delete it first, or give the whole of another path.');
  makeRoom(target);
  fs.renameSync(fileAt(place), fileAt(target));
  tidyAbove(place);
  return { path: target.path };
};

verbs.delete = ({ place }) => {
  refuseFolder(place, find(place));
  fs.unlinkSync(fileAt(place));
  tidyAbove(place);
  return { path: place.path };
};
`;
