// One analysis of a throwaway repository.
import { type Analysis, type AnalysisRequest, Engine, type EngineOptions } from "../../server/src/engine/engine";

export async function analysed(
  root: string,
  request: AnalysisRequest = {},
  options?: EngineOptions,
): Promise<Analysis> {
  const engine = await Engine.open(root, options);
  try {
    return await engine.analyse({ history: "skip", ...request });
  } finally {
    await engine.dispose();
  }
}

export const testsOf = ({ report }: Analysis) => report.tests.files.map(({ file }) => file).sort();
export const doubtsOf = ({ report }: Analysis) => report.trust.uncertainties.map(({ kind }) => kind);

export const functionNamed = (name: string, result = 1) => `export function ${name}() {\n  return ${result};\n}\n`;
export const callerOf = (name: string, from: string, own: string) =>
  `import { ${name} } from "${from}";\nexport function ${own}() {\n  return ${name}();\n}\n`;
export const testOf = (name: string, from: string) =>
  `import { ${name} } from "${from}";\ntest("it", () => ${name}());\n`;

/** `count` modules, each calling the one before it, with a test for every tenth. */
export function chainOfModules(count: number): Record<string, string> {
  const files: Record<string, string> = { "src/m0.ts": functionNamed("f0") };
  for (let n = 1; n < count; n++) files[`src/m${n}.ts`] = callerOf(`f${n - 1}`, `./m${n - 1}`, `f${n}`);
  for (let n = 0; n < count; n += 10) files[`test/m${n}.test.ts`] = testOf(`f${n}`, `../src/m${n}`);
  return files;
}
