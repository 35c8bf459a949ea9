import { isValidIdentifier } from '@babel/types';
import { readFiles, sourceFiles } from '../checkout';
import type { Refusal, Task } from '../turn';
import { applyEdits, commentEdits, referenceEdits } from './edits';
import { traceSubject } from './exporters';
import { isDeclaration, type Module, parseModule } from './modules';
import { planMove, specifierEdits } from './move';
import { findReferences, type Subject } from './references';
import { createResolver, type Resolve } from './resolve';

export interface Plan {
  /** The file that declares the name, and its new path if it bears the name. */
  home: string;
  movedTo: string | null;
  /** The new text of each file that changes. */
  texts: Map<string, string>;
}

/** Works out the whole rename before any file is written. */
export function planRename(task: Task, file: 'moves' | 'stays'): Plan | Refusal {
  const { from, to } = task;
  if (!isValidIdentifier(to)) return { cannotProceed: `${to} cannot be a name in JavaScript.` };
  const sources = readFiles(sourceFiles);
  const manifests = readFiles(/(?:^|\/)package\.json$/);
  const modules = parseAll(sources, from);
  if ('cannotProceed' in modules) return modules;
  const subject = chooseSubject(task, modules, createResolver([...sources.keys()], manifests));
  if ('cannotProceed' in subject) return subject;

  const move = file === 'moves' ? planMove(subject.home, task, [...manifests.values()]) : null;
  const texts = new Map<string, string>();
  for (const module of modules) {
    const references = findReferences(module, subject);
    if (references.some(({ scope }) => scope.hasBinding(to, true) || scope.hasGlobal(to))) {
      return { cannotProceed: `${to} already means something else in ${module.path}.` };
    }
    const edits = [
      ...referenceEdits(references, task),
      ...(references.length > 0 ? commentEdits(module, task) : []),
      ...(move ? specifierEdits(module, subject, move) : []),
    ];
    if (edits.length > 0) texts.set(module.path, applyEdits(module.text, edits));
  }
  return { home: subject.home, movedTo: move?.path ?? null, texts };
}

function parseAll(sources: Map<string, string>, name: string): Module[] | Refusal {
  const modules: Module[] = [];
  for (const [path, text] of sources) {
    try {
      modules.push(parseModule(path, text, name));
    } catch (error) {
      if (text.includes(name)) return { cannotProceed: `I cannot parse ${path}: ${error}` };
    }
  }
  return modules;
}

/** Of several declarations, the one whose file the Goal names, or else the only exported one. */
function chooseSubject(task: Task, modules: Module[], resolve: Resolve): Subject | Refusal {
  const all = modules
    .filter(({ mentions }) => mentions.some(isDeclaration))
    .map(({ path }) => traceSubject(task.from, path, modules, resolve));
  if (all.length === 0) return { cannotProceed: `No file declares ${task.from} at its top level.` };
  const named = all.filter(({ home }) => task.wording.includes(home));
  const exported = all.filter((subject) => subject.named.size + subject.whole.size > 0);
  const [chosen] = [named, exported, all].find((subjects) => subjects.length === 1) ?? [];
  const homes = all.map(({ home }) => home).join(', ');
  return (
    chosen ?? { cannotProceed: `${task.from} is declared in ${homes}. Name one in the brief.` }
  );
}
