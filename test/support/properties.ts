// What the property tests share. SEED and RUNS choose another or a longer run.
import fc from "fast-check";

export const runs = (usual = 300) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? usual),
});

const FRAGMENTS = [...`(){}[]<>"'\`,.:;=@#*\n\r\0 `.split(""), "é😀", "/*", "=>"];

/** A few cuts and insertions, to pass to `mutated`. */
export const mutations = (...more: string[]) =>
  fc.array(
    fc.record({
      // Without a bias towards the ends of the text.
      at: fc.noBias(fc.nat(1000)),
      cut: fc.constantFrom(0, 1, 1, 3, 9, 40, Infinity),
      insert: fc.constantFrom("", "", ...FRAGMENTS, ...more),
    }),
    { minLength: 1, maxLength: 4 },
  );

export const mutated = (text: string, edits: readonly { at: number; cut: number; insert: string }[]) =>
  edits.reduce((current, { at, cut, insert }) => {
    const start = Math.floor((at / 1000) * current.length);
    return current.slice(0, start) + insert + current.slice(start + cut);
  }, text);
