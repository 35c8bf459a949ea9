import type { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { fromNow, lines, table } from './layout';

/** A table, with each error or reason under its row. */
export function renderDeliveries(deliveries: DeliveryView[], colors: Colors): string {
  const [heading, ...rows] = table([
    ['ID', 'STATUS', 'CHANNEL', 'EVENT', 'TO', 'QUEUED'].map((name) => colors.dim(name)),
    ...deliveries.map((delivery) => [
      delivery.id,
      statusOf(delivery, colors),
      delivery.project === 'default' ? delivery.channel : `${delivery.project}/${delivery.channel}`,
      delivery.event,
      visibleLine(delivery.recipient, 60),
      fromNow(delivery.createdAt),
    ]),
  ]).split('\n');
  return lines(
    heading,
    ...deliveries.flatMap((delivery, index) => [rows[index], noteOn(delivery, colors)]),
  );
}

function statusOf({ status, error }: DeliveryView, colors: Colors): string {
  if (status === 'failed') return colors.red(status);
  if (status === 'pending' && error) return colors.yellow('retrying');
  return status === 'sent' ? colors.green(status) : status;
}

function noteOn({ error, reason, attempts, nextAttemptAt }: DeliveryView, colors: Colors): string {
  if (reason) return colors.dim(`  ${visibleLine(reason)}`);
  if (!error) return '';
  const next = nextAttemptAt
    ? `; next ${fromNow(nextAttemptAt).replace('just now', 'shortly')}`
    : '';
  return `  ${visibleLine(error, 600)} ${colors.dim(`(${plural(attempts, 'attempt')}${next})`)}`;
}
