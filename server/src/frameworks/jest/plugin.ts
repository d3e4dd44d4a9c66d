// `jest.mock("./fare")` asks for a manual mock, and `if (import.meta.vitest) { … }` holds tests inside a source file.
import { Flag, Kind, Use } from "../../facts/facts";
import { argumentsOf, literalText, statement, type TypeScriptPlugin } from "../../languages/typescript/plugin";
import { MOCK_OF } from "./mocks";

const CONCERNS_RUNNER = /\b(jest|vi)\s*\.(mock|doMock|requireMock|importMock)\(|import\.meta\.vitest/;
const ASKS_FOR_MOCK = /^(jest|vi)\s*\.(mock|doMock|requireMock|importMock)$/;

export const plugin: TypeScriptPlugin = (w) => {
  if (!CONCERNS_RUNNER.test(w.source)) return undefined;
  return {
    call(node, callee) {
      if (!ASKS_FOR_MOCK.test(callee.text)) return undefined;
      const [written, factory] = argumentsOf(node);
      // Vitest also takes `import("./fare")`.
      const specifier = written && (literalText(written) ?? literalText(argumentsOf(written)[0]));
      if (specifier !== undefined && !factory) w.refer(Use.Value, w.load(MOCK_OF + specifier, written!), written!);
      return undefined;
    },
    statement(node) {
      const [condition, body] = [node.get("condition"), node.get("consequence")];
      if (!condition || !body || !/^\(\s*import\.meta\.vitest\b/.test(condition.text)) return false;
      const flags = Flag.Test | Flag.TestCode | Flag.Unnamed | Flag.OutwardOnly;
      const tests = w.define({ name: "import.meta.vitest", kind: Kind.Function, at: condition, node, body, flags });
      w.within(tests, () => statement(w, body));
      return true;
    },
  };
};
