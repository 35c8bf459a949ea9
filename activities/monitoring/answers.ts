const probeTimeoutMs = 3000;

/** Whether a server answered in good time. */
export function answers(question: PromiseLike<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    setTimeout(resolve, probeTimeoutMs, false).unref();
    question.then(
      () => resolve(true),
      () => resolve(false),
    );
  });
}
