// The licence of everything that dist/ holds a copy of, in one file.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { readBundled } from './bundled';

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

interface Notice {
  title: string;
  text: string;
}

/** At any depth, since some packages, such as Next, carry copies of others. */
const licenceFiles = '**/{licen[cs]e,copying,notice,third?party?notice}*';
const notLicences = ['**/node_modules/**', '**/*.{js,cjs,mjs,ts,cts,mts,map,json}'];

async function noticesOf(folder: string): Promise<Notice[]> {
  const manifest: Manifest = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const title = `${manifest.name} ${manifest.version}`;
  const files = await glob(licenceFiles, {
    cwd: folder,
    ignore: notLicences,
    caseSensitiveMatch: false,
  });
  const notices = await Promise.all(
    files.sort().map(async (file) => ({
      title: dirname(file) === '.' ? title : `${title}, ${dirname(file)}`,
      text: (await readFile(join(folder, file), 'utf8')).replaceAll('\r\n', '\n').trim(),
    })),
  );
  if (notices.some((notice) => notice.title === title)) return notices;
  return [{ title, text: await withoutLicenceFile(folder, manifest) }, ...notices];
}

/** The text in its README, or else what its manifest declares. */
async function withoutLicenceFile(
  folder: string,
  { name, license, author }: Manifest,
): Promise<string> {
  const [readme] = await glob('readme*', {
    cwd: folder,
    absolute: true,
    caseSensitiveMatch: false,
  });
  const text = readme ? await readFile(readme, 'utf8') : '';
  const [section] =
    /^Copyright\b[\s\S]*Permission is hereby granted[\s\S]*?SOFTWARE\./m.exec(text) ?? [];
  if (section) return section;
  if (!license) throw new Error(`${name} states no licence, so it cannot be bundled. Replace it.`);
  const by = typeof author === 'object' ? author.name : author;
  return `Licensed under ${license}${by ? ` by ${by}` : ''}. Its package holds no copy of that licence.`;
}

const titlesByText = new Map<string, Set<string>>();
for (const folder of await readBundled()) {
  for (const { title, text } of await noticesOf(folder)) {
    titlesByText.set(text, (titlesByText.get(text) ?? new Set<string>()).add(title));
  }
}

const preface =
  'Countersign holds copies of the software and the font below, each under its own licence.\n' +
  'The packages that npm installs beside it carry their own licence files.';
const sections = [...titlesByText].map(([text, titles]) => `${[...titles].join('\n')}\n\n${text}`);
await mkdir('.build/notices', { recursive: true });
await writeFile(
  '.build/notices/THIRD-PARTY-NOTICES.txt',
  `${[preface, ...sections].join(`\n\n${'='.repeat(80)}\n`)}\n`,
);
