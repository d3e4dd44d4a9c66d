// Finds where the scripts of a package.json start a test runner, and with which flags. No script is ever run.

export interface Invocation {
  /** The values of each flag, by its name without dashes. A switch has the value "". */
  flags: Map<string, string[]>;
  /** The arguments that are not flags. */
  operands: string[];
  /** What NODE_OPTIONS, or `node` itself, was given. */
  nodeOptions: string[];
  /** The other variables that are set before the program, where no shell has to work out their values. */
  env: Record<string, string>;
}

/** Flags of any of the runners whose value is the next word. */
const TAKES_VALUE =
  /^(c|config|r|require|import|loader|experimental-loader|root|rootDir|dir|project|env|environment|mode|file|extension|ignore|exclude|spec|u|ui|t|timeout|R|reporter|reporters|s|slow|g|grep|n|node-option|C|conditions|env-file|test-reporter|test-reporter-destination|test-concurrency|test-timeout|retries|j|jobs|f|fgrep|O|reporter-options?|global|compilers|opts|package|watch-files|watch-ignore|maxWorkers|pool|outputFile)$/;
/** Words that may stand before the program that a command runs. */
const LAUNCHER = /^(\w+=.*|-.*|npx|pnpm|yarn|bunx?|exec|run|env|cross-env|dotenv|c8|nyc|node|tsx)$/;

/** The commands that start a program of that name; those of the `test` script come first. */
export function invocationsOf(program: RegExp, scripts: Record<string, unknown>): Invocation[] {
  const ordered = [
    scripts.test,
    ...Object.entries(scripts).flatMap(([name, script]) => (name === "test" ? [] : [script])),
  ];
  return ordered
    .flatMap((script) => (typeof script === "string" ? commandsIn(script) : []))
    .flatMap((words) => {
      const start = words.findIndex((word) => program.test(word.replace(/^.*\/|\.[cm]?js$/g, "")));
      const before = words.slice(0, start);
      if (start < 0 || !before.every((word, index) => LAUNCHER.test(word) || before[index - 1]?.startsWith("-")))
        return [];
      const fromEnvironment =
        before
          .find((word) => word.startsWith("NODE_OPTIONS="))
          ?.slice(13)
          .split(" ") ?? [];
      const fromNode = before.includes("node") ? before.slice(before.indexOf("node") + 1) : [];
      const nodeOptions = [...fromEnvironment, ...fromNode].filter((word) =>
        /^--(experimental|no-warnings|max-old-space-size=|conditions=|import=|loader=|require=)/.test(word),
      );
      const settings = before
        .map((word) => /^(?!NODE_OPTIONS=)([A-Za-z_]\w*)=([^$`]*)$/.exec(word))
        .filter((match) => match !== null);
      const env = Object.fromEntries(settings.map(([, name, value]) => [name!, value!]));
      return [{ ...parseArguments(words.slice(start + 1)), nodeOptions, env }];
    });
}

function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const token of script.match(/[&|;]+|(?:"[^"]*"|'[^']*'|[^\s&|;"'])+/g) ?? []) {
    if (/^[&|;]/.test(token)) commands.push([]);
    else commands.at(-1)!.push(token.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  }
  return commands;
}

function parseArguments(words: readonly string[]): Pick<Invocation, "flags" | "operands"> {
  const flags = new Map<string, string[]>();
  const operands: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const [, name, joined] = /^--?([^=]*)(?:=(.*))?$/.exec(words[index]!) ?? [];
    if (name === undefined) {
      operands.push(words[index]!);
      continue;
    }
    const takesNext = joined === undefined && TAKES_VALUE.test(name) && /^[^-]/.test(words[index + 1] ?? "");
    flags.set(name, [...(flags.get(name) ?? []), takesNext ? words[++index]! : (joined ?? "")]);
  }
  return { flags, operands };
}

/** The values of a flag under any of its names, leaving out those that a shell would have to expand. */
export function valuesOf({ flags }: Invocation, ...names: string[]): string[] {
  return names.flatMap((name) => flags.get(name) ?? []).filter((value) => value !== "" && !value.includes("$"));
}

/** Only flags that a test needs in order to load are carried over, so never one that watches, updates or filters. */
export function carriedFlags(invocation: Invocation, wanted: RegExp, aliases: Record<string, string>): string[] {
  return [...invocation.flags].flatMap(([written, values]) => {
    const name = Object.hasOwn(aliases, written) ? aliases[written]! : written;
    if (!wanted.test(name)) return [];
    if (!TAKES_VALUE.test(written) && values.includes("")) return [`--${name}`];
    return valuesOf(invocation, written).map((value) => `--${name}=${value}`);
  });
}
