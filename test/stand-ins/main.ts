// Runs the stand-ins until Ctrl-C, and prints what reaches them.
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { startStandIns } from './stand-ins';

const { ports, shop, mails, hooks, stop } = await startStandIns();
console.log(
  `On 127.0.0.1: a feed, a status page, a registry, a scripted model and a webhook receiver at ${ports.web}, ` +
    `GitHub at ${ports.github}, and mail at ${ports.mail}.`,
);

const shown = { pulls: 0, mails: 0, hooks: 0 };
setInterval(() => {
  const arrivals = {
    pulls: shop.pulls().map(({ number, title }) => `Pull request ${number}: ${title}`),
    mails: mails.map(
      ({ recipients, subject, text }) => `Mail to ${recipients}: ${subject}\n${text}`,
    ),
    hooks: hooks.map((body) => `Webhook: ${body}`),
  };
  for (const [sort, all] of Object.entries(arrivals)) {
    for (const arrival of all.slice(shown[sort])) console.log(`\n${visibleText(arrival)}`);
    shown[sort] = all.length;
  }
}, 300);

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => void stop().then(() => process.exit(0)));
}
