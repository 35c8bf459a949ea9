import { condition, defineSignal, proxyActivities, setHandler } from '@temporalio/workflow';

const { step } = proxyActivities({ startToCloseTimeout: '1m' });

/** Eight activities that do nothing, with a wait for a signal after the third and the sixth. */
export async function bareFlow(): Promise<void> {
  let signals = 0;
  setHandler(defineSignal('go'), () => {
    signals += 1;
  });
  for (let number = 1; number <= 8; number += 1) {
    await step(number);
    if (number % 3 === 0) await condition(() => signals >= number / 3);
  }
}
