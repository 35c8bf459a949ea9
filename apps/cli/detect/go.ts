import { addHosts, hostsOf, plainUrl } from './hosts';
import type { Probe, Project } from './probe';

export async function detectGo(probe: Probe): Promise<Project | null> {
  if (!probe.has('go.mod')) return null;
  const checks = ['go test ./...'];
  const needsModules =
    /^require\b/m.test(await probe.read('go.mod')) && !probe.has('vendor/modules.txt');
  if (!needsModules) return { checks, hosts: [], advice: [] };

  const proxies = (await probe.ask('go', 'env', 'GOPROXY'))
    .split(/[,|]/)
    .flatMap((it) => plainUrl(it) ?? []);
  if (proxies.length === 0) {
    const advice = [addHosts("your module proxy's host: `go env GOPROXY` did not tell it")];
    return { setup: 'go mod download', checks, hosts: [], advice };
  }
  return {
    setup: `GOPROXY=${proxies.join(',')} go mod download`,
    checks,
    hosts: hostsOf(proxies),
    advice: [],
  };
}
