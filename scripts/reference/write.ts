import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { referencePages } from './pages';

const docs = new URL('../../docs/reference/', import.meta.url);
const folder = new URL('capabilities/', docs);

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
for (const [path, text] of referencePages()) writeFileSync(new URL(path, docs), text);
