import type { LanguageFn } from 'highlight.js';

export interface Language {
  /** Its files' extensions, or their whole names. */
  endings: string[];
  load(): Promise<{ default: LanguageFn }>;
}

const languages: Language[] = [
  { endings: ['sh', 'bash', 'zsh'], load: () => import('highlight.js/lib/languages/bash') },
  { endings: ['c', 'h'], load: () => import('highlight.js/lib/languages/c') },
  { endings: ['cc', 'cpp', 'cxx', 'hpp'], load: () => import('highlight.js/lib/languages/cpp') },
  { endings: ['cs'], load: () => import('highlight.js/lib/languages/csharp') },
  { endings: ['css'], load: () => import('highlight.js/lib/languages/css') },
  { endings: ['dockerfile'], load: () => import('highlight.js/lib/languages/dockerfile') },
  { endings: ['go'], load: () => import('highlight.js/lib/languages/go') },
  { endings: ['ini', 'toml', 'cfg'], load: () => import('highlight.js/lib/languages/ini') },
  { endings: ['java'], load: () => import('highlight.js/lib/languages/java') },
  {
    endings: ['js', 'jsx', 'mjs', 'cjs'],
    load: () => import('highlight.js/lib/languages/javascript'),
  },
  { endings: ['json', 'jsonc'], load: () => import('highlight.js/lib/languages/json') },
  { endings: ['kt', 'kts'], load: () => import('highlight.js/lib/languages/kotlin') },
  { endings: ['makefile', 'mk'], load: () => import('highlight.js/lib/languages/makefile') },
  { endings: ['md', 'markdown'], load: () => import('highlight.js/lib/languages/markdown') },
  { endings: ['php'], load: () => import('highlight.js/lib/languages/php') },
  { endings: ['py', 'pyi'], load: () => import('highlight.js/lib/languages/python') },
  { endings: ['rb', 'gemfile'], load: () => import('highlight.js/lib/languages/ruby') },
  { endings: ['rs'], load: () => import('highlight.js/lib/languages/rust') },
  { endings: ['scss'], load: () => import('highlight.js/lib/languages/scss') },
  { endings: ['sql'], load: () => import('highlight.js/lib/languages/sql') },
  { endings: ['swift'], load: () => import('highlight.js/lib/languages/swift') },
  {
    endings: ['ts', 'tsx', 'mts', 'cts'],
    load: () => import('highlight.js/lib/languages/typescript'),
  },
  {
    endings: ['html', 'htm', 'xml', 'svg', 'vue'],
    load: () => import('highlight.js/lib/languages/xml'),
  },
  { endings: ['yaml', 'yml'], load: () => import('highlight.js/lib/languages/yaml') },
];

export function languageOf(path: string): Language | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return languages.find(({ endings }) => endings.includes(ending));
}
