// A TypeScript monorepo of any size whose packages all look alike, so that only the size varies between two of them.
import { repositoryWith } from "../support/repository";

const MODULES_PER_PACKAGE = 40;
const MODULES_PER_TEST = 4;
const FILES_PER_PACKAGE = MODULES_PER_PACKAGE + MODULES_PER_PACKAGE / MODULES_PER_TEST;

function moduleText(group: number, n: number) {
  const below = n === 0 ? undefined : (n - 1) >> 1;
  const [outside, inside] = [group > 1 && n === 5, below !== undefined];
  return `${inside ? `import { Ledger${below}, total${below} } from "./m${below}";\n` : ""}${outside ? 'import { total0 as base } from "package-0";\n' : ""}
export interface Entry${n} {
  label: string;
  amount: number;
  tags: string[];
}

export function total${n}(amounts: number[]): number {
  const kept = amounts.filter((amount) => amount > ${group + n});
  return ${inside ? `total${below}(kept)` : "kept.length"}${outside ? " + base(kept)" : ""};
}

export class Ledger${n} {
  private readonly entries = new Map<string, Entry${n}>();
  ${inside ? `private readonly parent = new Ledger${below}();` : ""}

  add(entry: Entry${n}): this {
    if (entry.tags.some((tag) => tag.startsWith("void"))) throw new Error(\`\${entry.label} is void\`);
    this.entries.set(entry.label.trim(), entry);
    return this;
  }

  sum(): number {
    const amounts = [...this.entries.values()].map((entry) => entry.amount);
    return total${n}(amounts)${inside ? " + this.parent.sum()" : ""};
  }
}
`;
}

const testText = (group: number, n: number) => `import { expect, test } from "vitest";
import { Ledger${n} } from "../src/m${n}";

test("sums the entries of ledger ${group}.${n}", () => {
  const ledger = new Ledger${n}().add({ label: "rent", amount: 100, tags: [] });
  expect(ledger.sum()).toBeGreaterThan(0);
});
`;

/** `place` is the first statement of a function that all of one package, and no other, depends on. */
export function generateRepository(sourceFiles: number) {
  const files: Record<string, string> = {
    "package.json": '{ "private": true, "workspaces": ["packages/*"], "devDependencies": { "vitest": "4" } }',
  };
  for (let group = 0; group < Math.max(sourceFiles / FILES_PER_PACKAGE, 2); group++) {
    const home = `packages/p${group}`;
    const dependencies = group > 1 ? { "package-0": "*" } : {};
    files[`${home}/package.json`] = JSON.stringify({ name: `package-${group}`, main: "src/m0.ts", dependencies });
    for (let n = 0; n < MODULES_PER_PACKAGE; n++) {
      files[`${home}/src/m${n}.ts`] = moduleText(group, n);
      if (n % MODULES_PER_TEST === 0) files[`${home}/test/m${n}.test.ts`] = testText(group, n);
    }
  }
  const file = "packages/p1/src/m0.ts";
  return {
    root: repositoryWith(files),
    place: `${file}:${files[file]!.split("\n").findIndex((line) => line.includes("const kept")) + 1}`,
  };
}
