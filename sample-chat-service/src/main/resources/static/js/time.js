export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/** Does the work for good, with a pause after each round. */
export async function every(millis, work) {
  for (;;) {
    await work();
    await sleep(millis);
  }
}
