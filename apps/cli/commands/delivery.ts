import { setTimeout as sleep } from 'node:timers/promises';
import { DeliveryStatus, type DeliveryView } from '@countersign/workflows/protocol/delivery';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { plural } from '@countersign/workflows/rules/wording';
import { type Command, Option } from 'commander';
import { connect } from '../api/client';
import { readPages } from '../api/paging';
import { positiveInteger } from '../arguments';
import { exitCodes, note, print } from '../output';
import { colorsFor } from '../render/colors';
import { renderDeliveries } from '../render/delivery';

const testPatienceMs = 60_000;
const askEveryMs = 250;

interface Scope {
  project?: string;
  channel?: string;
  failed?: boolean;
}

export function register(program: Command): void {
  const delivery = program
    .command('delivery')
    .description('see which notifications were sent, send them again, and test a channel');
  delivery
    .command('list')
    .description('list deliveries, the newest first')
    .option('--failed', 'only those that have failed or are being tried again')
    .addOption(
      new Option('--status <status>', 'only those in this state').choices(DeliveryStatus.options),
    )
    .option('--channel <name>', "only this channel's")
    .option('--project <name>', "only this project's")
    .option('--limit <count>', 'at most this many', positiveInteger, 50)
    .action(list);
  delivery
    .command('resend')
    .description('queue a delivery again')
    .argument('[id]', 'the delivery')
    .option('--failed', 'all that have failed or are being tried again, up to 500')
    .option('--channel <name>', "with --failed: only this channel's")
    .option('--project <name>', "with --failed: only this project's")
    .action(resend);
  delivery
    .command('test')
    .description('send a test message, and wait to hear how it went')
    .argument('<channel>', "the channel's name")
    .option('--project <name>', "the channel's project")
    .action(sendTest);
}

async function list(
  { failed, limit, ...filter }: Scope & { status?: DeliveryStatus; limit: number },
  command: Command,
): Promise<void> {
  const api = await connect();
  const deliveries = await readPages(
    (paging) => api.delivery.list.query({ ...filter, failing: failed, ...paging }),
    limit,
  );
  print(command, deliveries, () =>
    deliveries.length > 0 ? rendered(deliveries) : 'No deliveries.',
  );
}

async function resend(
  id: string | undefined,
  { failed, ...scope }: Scope,
  command: Command,
): Promise<void> {
  if (Boolean(id) === Boolean(failed)) {
    const message =
      "Give either a delivery's id or --failed. See them with: countersign delivery list --failed";
    throw new CountersignError('invalid', message);
  }
  const api = await connect();
  if (id) {
    print(command, await api.delivery.resend.mutate({ id }), () => `Queued ${id} again.`);
    return;
  }
  const queued = await api.delivery.resendFailing.mutate(scope);
  print(command, queued, () => `Queued ${plural(queued.length, 'message')} again.`);
}

async function sendTest(channel: string, { project }: Scope, command: Command): Promise<void> {
  const api = await connect();
  let deliveries = await api.delivery.test.mutate({ channel, project });
  const isWaiting = (): boolean => deliveries.some(({ status }) => status === 'pending');
  for (const until = Date.now() + testPatienceMs; isWaiting() && Date.now() < until; ) {
    await sleep(askEveryMs);
    deliveries = await Promise.all(deliveries.map(({ id }) => api.delivery.show.query({ id })));
  }
  print(command, deliveries, () => rendered(deliveries));
  if (isWaiting()) note('No worker has sent it yet. See whether one runs with: countersign status');
  if (deliveries.some(({ status }) => status !== 'sent')) process.exitCode = exitCodes.failed;
}

function rendered(deliveries: DeliveryView[]): string {
  return renderDeliveries(deliveries, colorsFor(process.stdout));
}
