// How a framework takes part in the walk over one file.

/** Called before the walk. It gives no hooks for a file that cannot concern its framework. */
export type Plugin<Walk, Hooks> = (w: Walk) => Hooks | undefined;

export function hooksFor<Walk, Hooks>(w: Walk, plugins: readonly Plugin<Walk, Hooks>[] = []): Hooks[] {
  return plugins.flatMap((plugin) => plugin(w) ?? []);
}

/** The answer of the first framework that gives one. The others are not asked. */
export function firstAnswer<Hooks, T>(all: readonly Hooks[], ask: (hooks: Hooks) => T | undefined): T | undefined {
  for (const hooks of all) {
    const answer = ask(hooks);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
