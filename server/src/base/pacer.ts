import { setImmediate } from "node:timers/promises";

/** Returns a function for a long loop to await, which lets the server answer requests between slices of work. */
export function pacer(sliceMilliseconds = 10): () => Promise<void> | undefined {
  let sliceStart = performance.now();
  return () => {
    if (performance.now() - sliceStart < sliceMilliseconds) return undefined;
    return setImmediate().then(() => void (sliceStart = performance.now()));
  };
}
