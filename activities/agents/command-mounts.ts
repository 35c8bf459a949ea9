import { isAbsolute } from 'node:path';
import { isFile, outermostNodeModules, trace } from '../sandbox/host-paths';

/** The program, if it is given by its path, and its script. The sandbox keeps the data folder out. */
export function commandMounts([program = '', ...rest]: string[]): string[] {
  const script = rest.find((argument) => isAbsolute(argument) && isFile(argument));
  return [program, script ?? '']
    .filter(isAbsolute)
    .flatMap((path) => [path, outermostNodeModules(path), outermostNodeModules(trace(path).real)])
    .filter((path) => path !== null);
}
