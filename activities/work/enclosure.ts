import type { Session, SessionRequest } from '../gateway/gateway';
import type { Sandbox, SandboxRequest } from '../sandbox/sandbox';
import { trustEnv } from '../sandbox/trust-env';
import type { Dependencies } from '../service/dependencies';

/** A sandbox, joined to the gateway if it has a session there. */
interface Enclosure {
  sandbox: Sandbox;
  session: Session | null;
  /** What a program needs in order to reach the listed hosts. */
  env: Record<string, string>;
}

/** Resolves once every process in the sandbox is dead and every model call is settled. */
export async function withEnclosure<T>(
  { gateway, sandboxes, env }: Pick<Dependencies, 'gateway' | 'sandboxes' | 'env'>,
  request: { sandbox: Omit<SandboxRequest, 'accept'>; session: SessionRequest | null },
  use: (enclosure: Enclosure) => Promise<T>,
): Promise<T> {
  const trust = request.session?.hosts.length ? trustEnv(env) : { env: {}, mounts: [] };
  const session = request.session && (await gateway.open(request.session));
  try {
    const sandbox = await sandboxes.open({
      ...request.sandbox,
      mounts: [...request.sandbox.mounts, ...trust.mounts],
      accept: session?.accept,
    });
    try {
      return await use({
        sandbox,
        session,
        env: { ...trust.env, ...session?.doorEnv(sandbox.gatewayUrl) },
      });
    } finally {
      await sandbox.close();
    }
  } finally {
    await session?.close();
  }
}
