import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import type { Oidc } from '@countersign/workflows/protocol/oidc';
import * as client from 'openid-client';
import { z } from 'zod';
import type { Secrets } from '../secrets/secrets';

/** What the browser keeps while it is away at the provider. */
export const Departure = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() });
export type Departure = z.infer<typeof Departure>;

export interface Identity {
  issuer: string;
  subject: string;
  claims: Record<string, unknown>;
}

export interface Provider {
  oidc: Oidc;
  secrets: Secrets;
  redirectUrl: string;
}

const timeoutSeconds = 10;

export async function departFor(provider: Provider): Promise<{ url: URL; departure: Departure }> {
  const departure = {
    state: client.randomState(),
    nonce: client.randomNonce(),
    verifier: client.randomPKCECodeVerifier(),
  };
  const url = client.buildAuthorizationUrl(await discover(provider), {
    redirect_uri: provider.redirectUrl,
    scope: [...new Set(['openid', 'email', 'profile', ...(provider.oidc.scopes ?? [])])].join(' '),
    state: departure.state,
    nonce: departure.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(departure.verifier),
    code_challenge_method: 'S256',
  });
  return { url, departure };
}

/** Trades the code that the browser came back with for who the provider says that they are. */
export async function returnFrom(
  provider: Provider,
  departure: Departure,
  query: string,
): Promise<Identity> {
  const configuration = await discover(provider);
  try {
    const url = new URL(provider.redirectUrl + query);
    const tokens = await client.authorizationCodeGrant(configuration, url, {
      expectedState: departure.state,
      expectedNonce: departure.nonce,
      pkceCodeVerifier: departure.verifier,
      idTokenExpected: true,
    });
    const claims = tokens.claims();
    if (!claims) throw new Error('it sent no ID token');
    // Some providers keep the ID token thin, and tell the rest only when asked.
    const wanted = ['email', 'email_verified', groupsClaimOf(provider.oidc)];
    const isThin = wanted.some((claim) => claims[claim] === undefined);
    const more =
      isThin && configuration.serverMetadata().userinfo_endpoint
        ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub)
        : {};
    return { issuer: claims.iss, subject: claims.sub, claims: { ...claims, ...more } };
  } catch (cause) {
    const message = `The identity provider did not confirm this sign-in (${messageOf(cause)}).`;
    throw new CountersignError('unauthenticated', message, { cause });
  }
}

export function groupsClaimOf(oidc: Oidc): string {
  return oidc.groupsClaim ?? 'groups';
}

async function discover({ oidc, secrets }: Provider): Promise<client.Configuration> {
  const secret = oidc.clientSecret && (await secrets.resolve(oidc.clientSecret, 'Single sign-on'));
  const issuer = new URL(oidc.issuer);
  // The settings allow plain http on loopback only.
  const plain = issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [];
  const options = {
    timeout: timeoutSeconds,
    execute: [...plain, client.enableNonRepudiationChecks],
  };
  try {
    return await client.discovery(issuer, oidc.clientId, undefined, proofOf(secret), options);
  } catch (cause) {
    const message = `${oidc.issuer} does not answer as an OpenID provider (${messageOf(cause)}). Check oidc.issuer in the settings.`;
    throw new CountersignError('unavailable', message, { cause });
  }
}

/** Basic is the standard's default, and is used unless the provider lists only other ways. */
function proofOf(secret: string | undefined): client.ClientAuth {
  if (!secret) return client.None();
  return (server, ...rest) => {
    const ways = server.token_endpoint_auth_methods_supported ?? ['client_secret_basic'];
    const way = ways.includes('client_secret_basic')
      ? client.ClientSecretBasic
      : client.ClientSecretPost;
    return way(secret)(server, ...rest);
  };
}
