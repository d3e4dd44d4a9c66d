// One repository with a sample of every manifest and settings file that is read, and all that is made of them.
import { readConfiguration } from "../../server/src/configuration/configuration";
import { LANGUAGES } from "../../server/src/languages/registry";
import { readProjects } from "../../server/src/projects/projects";
import type { FileView } from "../../server/src/repository/types";
import { shownCommand } from "../../server/src/testing/plan";
import { readRunners } from "../../server/src/testing/runners/runners";
import { wholeFile } from "./running";

const pom = (name: string, body = "") =>
  `<?xml version="1.0"?>\n<!-- café -->\n<project>\n  <groupId>shop</groupId>\n  <artifactId>${name}</artifactId>\n${body}</project>\n`;
const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

export const SETTINGS: Record<string, string> = {
  ".blast-radius.toml":
    '# café\n[impact]\ntests = ["checks/**", "!checks/{old,café}/[a-z]*"]\n\n[[seam]]\nprovider = "a.json"\nconsumers = ["b.ts:f"]\n',
  "js/package.json": json({ workspaces: ["*"] }),
  "js/core/package.json": json({ name: "core", description: "café", exports: { "./*": "./src/*.ts" } }),
  "js/vitest/package.json": json({
    scripts: { test: "tsc && NODE_OPTIONS='--no-warnings' vitest run --globals" },
    dependencies: { core: "workspace:*" },
  }),
  "js/vitest/tsconfig.json": '{\n  // café\n  "extends": "./base.json",\n}\n',
  "js/vitest/base.json": json({ compilerOptions: { paths: { "@lib/*": ["../core/src/*"] } } }),
  "js/vitest/vitest.config.ts":
    '// café\nconst include = ["**/*.check.ts"];\nexport default defineConfig({\n  test: { include, exclude: [`old/**`], setupFiles: ["./setup.ts"] },\n});\n',
  "js/jest/package.json": json({ devDependencies: { core: "file:../core" } }),
  "js/jest/jest.config.json": json({ testMatch: ["<rootDir>/**/*.check.ts"], testPathIgnorePatterns: ["/old/"] }),
  "js/mocha/package.json": json({ scripts: { test: 'c8 mocha -r ./setup.ts "more/*.ts"' } }),
  "js/mocha/.mocharc.yml": "# café\nspec:\n  - '*.check.ts'\ntimeout: 5000\n",
  "js/node/package.json": json({ scripts: { test: "node --import tsx --test *.check.ts" } }),
  "py/core/pyproject.toml":
    '# café\n[project]\nname = "shop-core"\n\n[tool.pytest.ini_options]\npython_files = "check_*.py"\n',
  "py/uv/pyproject.toml":
    '[project]\nname = "uv"\ndependencies = ["Shop_Core[all]>=1"]\n\n[tool.uv.sources]\nshop-core = { path = "../core" }\n',
  "py/cfg/setup.cfg":
    "# café\n[metadata]\nname = cfg\n\n[options]\ninstall_requires =\n    shop-core>=1.0\n    requests\n",
  "py/cfg/pytest.ini": "[pytest]\n; café\ntestpaths = checks\npython_files =\n    check_*.py\n",
  "py/script/setup.py":
    '# café\nfrom setuptools import setup\nsetup(\n    name="script",\n    install_requires=["shop-core"],\n)\n',
  "py/app/requirements.txt": "# café\nrequests==2.31.0 \\\n  --hash=sha256:0\n-e ../core\n",
  "rs/Cargo.toml": '[workspace]\nmembers = ["*"]\n\n[workspace.dependencies]\nshop = { path = "core" }\n',
  "rs/core/Cargo.toml": '# café\n[package]\nname = "shop"\n',
  "rs/app/Cargo.toml": '[package]\nname = "app"\n\n[dependencies]\nshop = { workspace = true }\n',
  "go/go.work": "go 1.21\n\nuse (\n\t./app\n\t./core\n)\n\nreplace example.test/old => ./core\n",
  "go/core/go.mod": "// café\nmodule example.test/core\n",
  "go/app/go.mod": "module example.test/app\n\nrequire (\n\texample.test/old v0.0.0 // indirect\n)\n",
  "mvn/pom.xml": pom("root", "  <modules>\n    <module>core</module>\n    <module>app</module>\n  </modules>\n"),
  "mvn/core/pom.xml": pom("core"),
  "mvn/app/pom.xml": pom(
    "app",
    "  <dependencies><dependency>\n    <groupId>${project.groupId}</groupId><artifactId>core</artifactId>\n  </dependency></dependencies>\n",
  ),
  "gradle/settings.gradle": "// café\ninclude 'core',\n    'app'\n",
  "gradle/app/build.gradle.kts": '/* café */\ndependencies {\n    testImplementation(project(":core"))\n}\n',
  "net/Core/Core.csproj": "<Project />\n",
  "net/App/App.csproj":
    '<Project>\n  <!-- café -->\n  <ItemGroup>\n    <PackageReference Include="xunit" />\n    <ProjectReference Include="..\\Core\\Core.csproj" />\n  </ItemGroup>\n</Project>\n',
  "ex/core/mix.exs": "defmodule Core do\n  def project, do: [app: :core]\nend\n",
  "ex/app/mix.exs":
    'defmodule App do\n  # café\n  def project, do: [app: :app, deps: [{:core, path: "../core", only: :test}]]\nend\n',
  "cmake/CMakeLists.txt":
    "# café\nenable_testing()\nadd_executable(a_test\n  a_test.cpp)\nadd_test(NAME a_runs COMMAND a_test)\n",
  "kai/core/kai.toml": 'name = "core"\n',
  "kai/app/kai.toml": '# café\n[dependencies]\ncore = { path = "../core" }\n',
};

const TESTS = {
  "js/vitest/a.check.ts": "",
  "js/vitest/old/a.check.ts": "",
  "js/jest/a.check.ts": "",
  "js/jest/old/a.check.ts": "",
  "js/mocha/a.check.ts": "",
  "js/node/a.check.ts": "",
  "py/core/check_a.py": "",
  "py/cfg/checks/check_a.py": "",
  "rs/app/tests/a.rs": "",
  "go/app/a_test.go": "//go:build slow && !race\n\npackage app\n\nfunc TestA(t *testing.T) {}\n",
  "mvn/app/src/test/java/ATest.java": "",
  "gradle/app/src/test/kotlin/A.kt": "package shop\n\ninternal class ATest\n",
  "net/App/A.cs": "namespace Shop;\n\n[Trait] public class ATests {}\n",
  "ex/app/test/a_test.exs": "",
  "cmake/a_test.cpp": "",
};
const OTHERS = ["js/core/src/a.ts", "js/vitest/setup.ts", "js/mocha/setup.ts", "py/app/a.py", "gradle/core/A.java"];

export const POLYGLOT = { ...SETTINGS, ...TESTS, ...Object.fromEntries(OTHERS.map((path) => [path, ""])) };

export function readingOf(view: FileView) {
  const projects = readProjects(view);
  const runners = readRunners(view, projects);
  const { commands, withoutRunner } = runners.commandsFor(Object.keys(TESTS).map(wholeFile));
  const { tests, seams, problems } = readConfiguration(view);
  const lookups = new Map(LANGUAGES.map((language) => [language.family, language.modules(view)]));
  const scripts = lookups.get(LANGUAGES.find(({ extensions }) => extensions.includes(".ts"))!.family)!;
  return {
    projects: projects.all,
    links: projects.links,
    commands: commands.map(shownCommand),
    withoutRunner,
    collected: Object.keys(TESTS).map((path) => [runners.collects(path), runners.setupFilesOf(path)]),
    modules: ["@lib/a", "core/a"].map((specifier) => scripts.resolve(specifier, "js/vitest/a.check.ts")),
    configuration: [tests("checks/a.ts"), tests("checks/café/a.ts"), seams],
    faults: [
      ...projects.reach({ changed: [], inert: [] }).unread,
      ...problems.map(({ file, message }) => ({ manifest: file, message })),
    ],
  };
}
