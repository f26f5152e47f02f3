/**
 * A signal that ends when either of these does. Safari has `AbortSignal.any` only from 17.4.
 * @param {AbortSignal} first @param {AbortSignal} second
 */
export function eitherSignal(first, second) {
  const either = new AbortController();
  for (const source of [first, second]) {
    const end = () => either.abort(source.reason);
    if (source.aborted) end();
    // The listener goes with the result, so that a long-lived source doesn't collect them.
    else source.addEventListener("abort", end, { signal: either.signal });
  }
  return either.signal;
}
