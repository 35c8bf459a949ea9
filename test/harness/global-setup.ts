import { provideBubblewrap } from '@countersign/cli/service/programs/bubblewrap';
import { showProgress } from '@countersign/cli/service/progress';
import { sourceMigrator } from '@countersign/prisma/source-migrator';
import { startScratchPostgres } from './scratch-postgres';
import { startScratchTemporal } from './scratch-temporal';

/** Settings that would point a test at the developer's own service or servers. */
const outsideSettings = /^(DATABASE_URL|TEMPORAL_.*|COUNTERSIGN_(HOME|URL|TOKEN|PUBLIC_URL))$/;

/** Once a run. Test processes inherit the environment that this leaves. */
export default async function setUp(): Promise<() => Promise<void>> {
  for (const name of Object.keys(process.env)) {
    if (outsideSettings.test(name)) delete process.env[name];
  }

  // Fetched here, so that no test's time limit has to allow for a download.
  const bubblewrap = await provideBubblewrap(showProgress);
  if (bubblewrap) process.env.COUNTERSIGN_BWRAP = bubblewrap;

  const postgres = await startScratchPostgres();
  await sourceMigrator.migrate(postgres.url);
  process.env.COUNTERSIGN_TEST_TEMPLATE_URL = postgres.url;
  const temporal = await startScratchTemporal();
  process.env.COUNTERSIGN_TEST_TEMPORAL = temporal.address;
  return async () => {
    await temporal.teardown();
    await postgres.stop();
  };
}
