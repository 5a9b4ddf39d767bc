/** Runs work one piece at a time, as web-llm takes no lock, and fails it once the device is lost. */
export function turnsOn(
  device: Pick<GPUDevice, "lost">,
  failure: () => Error,
): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  let lost = false;
  let interrupt = (): void => {};
  void device.lost.then(() => {
    lost = true;
    interrupt();
  });
  return <Result>(work: () => Promise<Result>) => {
    const turn = last.then(
      () =>
        new Promise<Result>((resolve, reject) => {
          // Work on a lost device may hang, or end with stale numbers.
          interrupt = () => reject(failure());
          if (lost) interrupt();
          else work().then(resolve, reject);
        }),
    );
    last = turn.catch(() => {});
    return turn;
  };
}
