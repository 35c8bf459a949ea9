import { OAuth2Server } from 'oauth2-mock-server';

/** An OpenID provider on loopback, which at once vouches for whoever `claims` describes. */
export async function startIdentityProvider() {
  const server = new OAuth2Server();
  await server.issuer.keys.generate('RS256');
  await server.start(0, '127.0.0.1');
  server.issuer.url = `http://127.0.0.1:${server.address().port}`;
  const provider = {
    issuer: server.issuer.url,
    claims: {},
    userInfo: {},
    tokenRequests: [],
    service: server.service,
    stop: () => server.stop(),
  };
  server.service.on('beforeTokenSigning', (token) => Object.assign(token.payload, provider.claims));
  server.service.on('beforeResponse', (_response, request) =>
    provider.tokenRequests.push(request.body),
  );
  server.service.on('beforeUserinfo', (response) => {
    response.body = { sub: provider.claims.sub, ...provider.userInfo };
  });
  return provider;
}
