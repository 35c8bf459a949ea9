import { existsSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Host } from './host';
import { isWithin, type Link, trace } from './host-paths';
import { systemPaths } from './system-paths';
import { credentialPaths, toolchainPaths } from './toolchains';

/** What a sandbox sees of the host, read-only. Paths are real ones, so no link gets round a mask. */
export interface View {
  /** Outermost first. The innermost layer over a path says whether it is seen. */
  layers: Layer[];
  /** The links on the way to what is shown, where they are not themselves shown. */
  links: Link[];
}

export interface Layer {
  path: string;
  shown: boolean;
}

/** The sandbox has its own, or must have none. */
const kernelFolders = ['/proc', '/dev', '/sys'];

/** Looks over the toolchains once, and gives the view with any list of mounts. */
export function surveyHost(host: Host): (mounts: string[]) => View {
  const always = toolchainsOf(host);
  const credentials = credentialPaths(host).map((path) => trace(path).real);
  const isForbidden = (path: string): boolean =>
    path === '/' ||
    host.privateFolders.includes(path) ||
    [host.dataFolder, ...kernelFolders].some((folder) => isWithin(path, folder));

  return (mounts) => {
    const mounted = traceAll(mounts);
    const wanted = [...always, ...mounted].filter(
      ({ real, links }) => !isForbidden(real) && !links.some(isKernelLink),
    );
    const masked = [
      host.dataFolder,
      ...host.privateFolders,
      ...credentials.filter((path) => !mounted.some(({ real }) => real === path)),
    ].filter((path) => path !== '/' && existsSync(path));
    const layers = stack(
      wanted.map(({ real }) => real),
      masked,
    );
    const links = new Map(wanted.flatMap((each) => each.links).map((link) => [link.path, link]));
    return { layers, links: [...links.values()].filter(({ path }) => !isShown(layers, path)) };
  };
}

export function sees(view: View, path: string): boolean {
  const { real, links } = trace(path);
  const isThere = (link: Link): boolean =>
    isShown(view.layers, link.path) || view.links.some((made) => made.path === link.path);
  return isShown(view.layers, real) && links.every(isThere);
}

type Traced = ReturnType<typeof trace>;

const surveyLastsMs = 30_000;
let lastSurvey: { key: string; atMs: number; traced: Traced[] } | null = null;

/** Tracing them blocks the worker, so it is redone only when a folder of the PATH changes, or in time. */
function toolchainsOf(host: Host): Traced[] {
  const changed = host.path.map((folder) => existsSync(folder) && statSync(folder).mtimeMs);
  const key = JSON.stringify([host, changed]);
  const atMs = performance.now();
  if (lastSurvey?.key !== key || atMs - lastSurvey.atMs > surveyLastsMs) {
    lastSurvey = { key, atMs, traced: traceAll([...systemPaths(), ...toolchainPaths(host)]) };
  }
  return lastSurvey.traced;
}

/** Such a link, as /dev/stdout is, leads to a file of the service's own. */
function isKernelLink(link: Link): boolean {
  return kernelFolders.some((folder) => isWithin(link.path, folder));
}

function traceAll(paths: string[]): Traced[] {
  return [...new Set(paths)].filter((path) => isAbsolute(path) && existsSync(path)).map(trace);
}

/** Keeps only the layers that change what is seen. Where a path is on both lists, the mask wins. */
function stack(shown: string[], masked: string[]): Layer[] {
  const all = [
    ...shown.filter((path) => !masked.includes(path)).map((path) => ({ path, shown: true })),
    ...masked.map((path) => ({ path, shown: false })),
  ].sort((a, b) => a.path.length - b.path.length);
  const layers: Layer[] = [];
  for (const layer of all) {
    if (isShown(layers, layer.path) !== layer.shown) layers.push(layer);
  }
  return layers;
}

function isShown(layers: Layer[], path: string): boolean {
  return layers.findLast((layer) => isWithin(path, layer.path))?.shown ?? false;
}
