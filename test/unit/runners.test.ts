import assert from "node:assert/strict";
import { commandLines as lines, commandsFor, runnersOf } from "../support/running";
import { startParsers } from "../support/view";

function collected(files, ...paths) {
  const runners = runnersOf({ ...files, ...Object.fromEntries(paths.map((path) => [path, ""])) });
  return paths.map((path) => runners.collects(path));
}

describe("test commands", () => {
  before(startParsers);

  it("are offered only for a runner that is in use", () => {
    const files = {
      "package.json": { scripts: { test: "echo jest", e2e: "ava" } },
      "test_a.py": "def test(): pass",
    };
    assert.deepEqual(commandsFor(files, "b.test.js", "test_a.py"), {
      commands: [],
      browserCommands: [],
      withoutRunner: ["b.test.js", "test_a.py"],
    });
  });

  it("use each package's own runner, else the root's, with the likely tests first", () => {
    const files = {
      "package.json": { workspaces: ["*"], devDependencies: { vitest: "1" } },
      "a/package.json": {
        name: "a",
        scripts: { test: "NODE_OPTIONS=--experimental-vm-modules jest --watchAll -u -c ci.json && rm -r x" },
      },
      "a/ci.json": {},
      "b/package.json": { name: "b" },
    };
    assert.deepEqual(lines(files, "b/z.test.ts", "a/-y.test.ts", "b/a.test.ts"), [
      ".: npx --no-install vitest run b/z.test.ts b/a.test.ts",
      "a: npx --no-install --node-options=--experimental-vm-modules jest --config=ci.json --runTestsByPath ./-y.test.ts",
    ]);
  });

  it("send a test to the configuration that collects it", () => {
    const files = {
      "package.json": { scripts: { test: "vitest" } },
      "vitest.config.ts": "export default defineConfig({ test: { include: ['src/**/*.test.ts'] } })",
      "src/a.test.ts": "",
      "vitest.e2e.config.ts": "export default defineConfig({ test: { include: ['e2e/**'] } })",
    };
    assert.deepEqual(lines(files, "e2e/a.ts"), [
      ".: npx --no-install vitest run --config=vitest.e2e.config.ts e2e/a.ts",
    ]);
  });

  it("go through Yarn under Plug'n'Play", () => {
    const files = { "package.json": { devDependencies: { mocha: "1" } }, ".yarnrc.yml": "" };
    assert.deepEqual(lines(files, "test/a.js"), [".: yarn run --binaries-only mocha test/a.js"]);
  });

  it("find node:test from its import alone", () => {
    assert.deepEqual(lines({ "a.test.mjs": 'import test from "node:test";' }, "a.test.mjs"), [
      ".: node --test a.test.mjs",
    ]);
  });

  it("split a long list, and lose nothing", () => {
    const selected = Array.from({ length: 2000 }, (_, index) => `tests/some/folder/test_${index}.py`);
    const { commands } = commandsFor({ "pytest.ini": "", "a.py": "" }, ...selected);
    assert.ok(commands.every(({ argv }) => argv.join(" ").length < 32_000));
    assert.deepEqual(
      commands.flatMap(({ argv }) => argv.slice(3)),
      selected,
    );
  });

  it("pytest: pick a path with brackets by pattern; unittest serves where pytest is absent", () => {
    assert.deepEqual(lines({ "requirements-dev.txt": "pytest", "a.py": "" }, "t/[id]/test_a.py"), [
      '.: python -m pytest -o python_files="*/t/[[]id]/test_a.py" t',
    ]);
    assert.deepEqual(lines({ "test_a.py": "import os, unittest\nclass A(unittest.TestCase): pass" }, "test_a.py"), [
      ".: python -m unittest -- test_a.py",
    ]);
  });

  it("go test: names the tests of part of a package, and sets the tags that a file needs", () => {
    const files = {
      "m/go.mod": "module m",
      "m/a/one_test.go": "func TestOne(t *testing.T) {}\nfunc ExampleOne() {}",
      "m/a/two_test.go": "func (s *Suite) TestTwo() {}",
      "m/b/db_test.go": "//go:build linux && postgres && !short\nfunc TestDb(t *testing.T) {}",
    };
    assert.deepEqual(lines(files, "m/a/one_test.go", "m/b/db_test.go"), [
      "m: go test -run ^(TestOne|ExampleOne)$ ./a",
      "m: go test -tags postgres ./b",
    ]);
    assert.deepEqual(lines(files, "m/a/two_test.go"), ["m: go test ./a"]);
  });

  it("cargo test: names targets, and modules where the layout bears them out", () => {
    const files = {
      "Cargo.toml": '[package]\nname = "k"\n[[test]]\nname = "slow"\npath = "checks/s.rs"\nrequired-features = ["x"]',
      ...Object.fromEntries(
        ["src/lib.rs", "src/net/mod.rs", "src/net/tcp.rs", "src/odd/x.rs", "tests/a.rs"].map((path) => [path, ""]),
      ),
    };
    assert.deepEqual(lines(files, "src/net/tcp.rs", "tests/a.rs", "checks/s.rs"), [
      ".: cargo test --lib -- net::tcp::",
      ".: cargo test --test=a --test=slow --features=x",
    ]);
    assert.deepEqual(lines(files, "src/odd/x.rs", "tests/common/mod.rs"), [".: cargo test --lib --tests"]);
  });

  it("Maven and Gradle: name classes, from the root of the build", () => {
    const test = "app/src/test/java/com/x/ATest.java";
    assert.deepEqual(
      lines(
        {
          "pom.xml": "<project><modules><module>app</module></modules></project>",
          "app/pom.xml": "<project/>",
          mvnw: "",
        },
        test,
      ),
      [
        ".: ./mvnw -B test -Dtest=com.x.ATest -pl app -am -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false",
      ],
    );
    const kotlin = "app/src/integrationTest/kotlin/Specs.kt";
    assert.deepEqual(
      lines(
        {
          "settings.gradle": "include 'app'",
          [test]: "",
          [kotlin]: "package com.y\nclass OneSpec\ninternal class TwoSpec",
        },
        test,
        kotlin,
      ),
      [".: gradle :app:test --tests com.x.ATest :app:integrationTest --tests com.y.OneSpec --tests com.y.TwoSpec"],
    );
  });

  it("ctest: builds first, and runs everything where a file's tests are not known", () => {
    const files = {
      "CMakeLists.txt": "enable_testing()\nadd_executable(t a.c)\nadd_test(NAME t.1 COMMAND t)",
      "a.c": "",
      "b.c": "",
    };
    const [build, ctest] = [
      ".: cmake --build build --config Debug",
      ".: ctest --test-dir build -C Debug --output-on-failure --no-tests=error",
    ];
    assert.deepEqual(lines(files, "a.c"), [build, `${ctest} -R ^t\\.1$`]);
    assert.deepEqual(lines(files, "a.c", "b.c"), [build, ctest]);
  });

  it("dotnet test and mix test", () => {
    const files = {
      "t/T.csproj": '<Project><PackageReference Include="xunit" /></Project>',
      "t/A.cs": "namespace Shop;\npublic class CartTests {\n  class Inner {}\n}",
      "t/B.cs": "public abstract class Shared {}",
      "e/mix.exs": "[app: :e]",
    };
    assert.deepEqual(lines(files, "t/A.cs", "e/test/a_test.exs"), [
      "t: dotnet test T.csproj --filter FullyQualifiedName~Shop.CartTests",
      "e: mix test test/a_test.exs",
    ]);
    assert.deepEqual(lines(files, "t/B.cs"), ["t: dotnet test T.csproj"]);
  });
});

describe("what a runner collects", () => {
  before(startParsers);

  const vitest = (config, json = {}) => ({
    "package.json": { scripts: { test: "vitest" }, ...json },
    "vitest.config.ts": config,
  });

  it("follows vitest's literal patterns, and not those of its coverage", () => {
    const config = `const include = ["checks/**/*.ts"] as const; // include: ["x"]
      export default defineConfig(() => ({ resolve: { alias: [{ find: /^'@/ }] },
        test: { coverage: { exclude: ["checks/**"] }, include, exclude: [...configDefaults.exclude, "checks/old"] } }));`;
    assert.deepEqual(collected(vitest(config), "checks/a.ts", "checks/old/a.ts", "src/a.test.ts", "a.py"), [
      true,
      false,
      false,
      undefined,
    ]);
  });

  it("rules nothing out where a pattern is computed, or another runner may take the file", () => {
    const stated = "export default { test: { include: ['a/*.ts'] } }";
    for (const files of [
      vitest("export default { test: { include: ['a/*.ts', ...more] } }"),
      vitest("export default { test: { include: ['a/*.ts'], ...shared } }"),
      vitest("export default mergeConfig(base, { test: { include: ['a/*.ts'] } })"),
      vitest("const c = { test: { include: ['a/*.ts'] } }; c.test.include.push(x); export default c"),
      vitest("export default { test: { include: ['a/*.ts'], projects: ['b'] } }"),
      vitest(stated, { devDependencies: { "@playwright/test": "1" } }),
      { ...vitest(stated), "b/package.json": { name: "b" } },
      { ...vitest(stated), "b/jest.config.js": "" },
    ])
      assert.deepEqual(collected(files, "b/x.test.ts", "a/y.ts")[0], undefined, JSON.stringify(files));
  });

  it("rules nothing out when the patterns name only build output", () => {
    const files = { "package.json": { scripts: { test: "tsc && mocha --retries 3 'out/**/*.test.js'" } } };
    assert.deepEqual(collected(files, "src/a.test.ts"), [undefined]);
  });

  it("follows jest's, mocha's and pytest's patterns", () => {
    const jest = {
      "package.json": {
        jest: { rootDir: "src", testRegex: ".*\\.spec\\.ts$", testPathIgnorePatterns: ["<rootDir>/old/"] },
      },
    };
    assert.deepEqual(collected(jest, "src/a.spec.ts", "src/a.test.ts", "src/old/a.spec.ts"), [true, false, false]);
    const mocha = { "package.json": { scripts: { test: "mocha -t 9 'checks/*.js' test/unit" } } };
    assert.deepEqual(collected(mocha, "checks/a.js", "test/unit/a.js", "test/support.js"), [true, undefined, false]);
    const pytest = { "tox.ini": "[pytest]\npython_files = check_*.py\ntestpaths =\n  a\n  b", "b/x.py": "" };
    assert.deepEqual(collected(pytest, "b/c/check_x.py", "a/test_x.py", "c/check_x.py"), [true, false, false]);
    // pytest looks everywhere when none of its `testpaths` exists.
    assert.deepEqual(collected({ "tox.ini": pytest["tox.ini"], "x.py": "" }, "c/check_x.py"), [true]);
  });

  it("knows the set-up files, also those of a shared configuration", () => {
    const files = {
      ...vitest(
        "import base from './shared.js'; export default mergeConfig(base, { test: { setupFiles: [resolve(__dirname, 'test/setup')] } })",
      ),
      "shared.ts": "export default { test: { globalSetup: './db.ts' } }",
      "db.ts": "",
      "test/setup.ts": "",
      "j/package.json": { name: "j", jest: { setupFilesAfterEnv: ["<rootDir>/env.js", "some-library"] } },
      "j/env.js": "",
    };
    assert.deepEqual(runnersOf(files).setupFilesOf("a.test.ts"), ["db.ts", "test/setup.ts"]);
    assert.ok(runnersOf(files).setupFilesOf("j/a.test.ts").includes("j/env.js"));
  });

  it("never fails on a half-typed configuration", () => {
    const config =
      "const a = b, b = a; export default defineConfig(async () => ({ test: { include: [`x`, ...a], [k]: 1, f() {} } }))";
    for (let end = 0; end <= config.length; end++)
      assert.notEqual(runnersOf(vitest(config.slice(0, end))).collects("x"), false);
  });
});
