import { findHome } from '@countersign/activities/service/home';
import { note } from '../output';
import { findService, startDetached } from '../service/local-service';
import { type Api, connect } from './client';

/** Connects, first starting the data folder's own service if that is the one meant and none runs. */
export async function connectOrStart(): Promise<Api> {
  const home = findHome();
  if (!process.env.COUNTERSIGN_URL && !(await findService(home))) {
    note('No service is running, so one is being started. The first start takes longest.');
    await startDetached(home);
    note('The service now runs in the background. Stop it with: countersign down');
  }
  return connect();
}
