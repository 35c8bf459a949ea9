import { join } from 'node:path';
import { addHosts, captures, hostsOf } from './hosts';
import type { Probe, Project } from './probe';

const registryUrl = /^(?:registry|index|source) *= *"sparse\+(https?:\/\/[^"]+)"/gm;

export async function detectCargo(probe: Probe): Promise<Project | null> {
  if (!probe.has('Cargo.toml')) return null;
  const checks = ['cargo test --offline'];
  const locked = await probe.read('Cargo.lock');
  const needsCrates = locked
    ? /^source = /m.test(locked)
    : /dependencies(\.[\w-]+)?\]\s*[\w#]|^\[workspace/m.test(await probe.read('Cargo.toml'));
  if (!needsCrates) return { checks, hosts: [], advice: [] };

  const cargoHome = probe.env.CARGO_HOME ?? join(probe.env.HOME ?? '/', '.cargo');
  const [own, users] = await Promise.all([
    probe.read('.cargo/config.toml'),
    probe.read(join(cargoHome, 'config.toml')),
  ]);
  const advice = [
    addHosts(
      "the hosts of cargo's index and downloads, which cargo does not tell; a refused setup names them",
    ),
  ];
  if (/^replace-with/m.test(users) && !/^replace-with/m.test(own)) {
    advice.push(
      "Setup does not see the mirror in your own cargo settings. Put it in the repository's .cargo/config.toml.",
    );
  }
  const hosts = hostsOf(captures([own, users, locked].join('\n'), registryUrl));
  return { setup: 'cargo fetch', checks, hosts, advice };
}
