import { createSecrets, type Secrets } from './secrets';

/** A scrubber that knows from the start the secrets that the service itself was given. */
export function secretsOfService(env: NodeJS.ProcessEnv): Secrets {
  const secrets = createSecrets(env);
  const { DATABASE_URL: url = '', TEMPORAL_API_KEY: apiKey = '' } = env;
  const password = URL.canParse(url) ? new URL(url).password : '';
  // A short password is often a plain word, such as "postgres", that honest files contain too.
  secrets.remember(
    password.length >= 16 ? password : password && `:${password}@${new URL(url).host}`,
  );
  secrets.remember(apiKey);
  return secrets;
}
