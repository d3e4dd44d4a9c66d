import assert from "node:assert/strict";
import { commandLines as lines, commandsFor, someCases } from "../support/running";
import { startParsers } from "../support/view";

const VITEST = { devDependencies: { vitest: "4" } };

describe("a runner is started as its project does", () => {
  before(startParsers);

  it("through the project's own package manager", () => {
    const launcher = (json, more = {}) =>
      lines({ "package.json": { ...VITEST, ...json }, ...more }, "a.test.js")[0].replace(" vitest run a.test.js", "");
    assert.equal(launcher({ devEngines: { packageManager: { name: "pnpm" } } }), ".: pnpm exec");
    assert.equal(launcher({}, { "pnpm-lock.yaml": "" }), ".: pnpm exec");
    assert.equal(launcher({}, { "bun.lock": "" }), ".: bun x --no-install");
    assert.equal(launcher({}, { "yarn.lock": "" }), ".: yarn --silent run");
    assert.equal(launcher({ packageManager: "yarn@4.1.0" }), ".: yarn run --binaries-only");
    assert.equal(launcher({ packageManager: "npm@11.0.0" }, { "yarn.lock": "" }), ".: npx --no-install");
  });

  it("with the plain settings of its script's environment", () => {
    const test = 'cross-env TZ=UTC NAME="a b" HOME=$PWD NODE_OPTIONS=--experimental-vm-modules jest';
    assert.deepEqual(lines({ "package.json": { scripts: { test } }, "pnpm-lock.yaml": "" }, "a.test.js"), [
      ".: TZ=UTC NAME=a b NODE_OPTIONS=--experimental-vm-modules pnpm exec jest --runTestsByPath a.test.js",
    ]);
  });

  it("from the root, for a folder among vitest's projects", () => {
    const files = {
      "package.json": { ...VITEST, workspaces: ["*/*"] },
      "vitest.config.ts": "export default { test: { projects: ['packages/*'], coverage: { enabled: true } } }",
      "packages/a/package.json": { name: "a", ...VITEST },
      "packages/a/vitest.config.ts": "export default {}",
      "tools/b/package.json": { name: "b", ...VITEST },
    };
    assert.deepEqual(lines(files, "packages/a/a.test.ts", "tools/b/b.test.ts"), [
      ".: npx --no-install vitest run --coverage.enabled=false packages/a/a.test.ts",
      "tools/b: npx --no-install vitest run b.test.ts",
    ]);
  });

  it("with Nest's second configuration", () => {
    const files = {
      "package.json": { scripts: { test: "jest" }, jest: { rootDir: "src", testRegex: String.raw`.*\.spec\.ts$` } },
      "src/a.spec.ts": "",
      "test/jest-e2e.json": { rootDir: ".", testRegex: ".e2e-spec.ts$" },
      "test/app.e2e-spec.ts": "",
    };
    assert.deepEqual(lines(files, "test/app.e2e-spec.ts"), [
      ".: npx --no-install jest --config=test/jest-e2e.json --runTestsByPath test/app.e2e-spec.ts",
    ]);
  });

  it("through manage.py, unless pytest is set up for Django", () => {
    const site = { "site/manage.py": "import django", "requirements.txt": "django\npytest" };
    const selected = [someCases("site/shop/tests.py", "FeeTests > test_fee"), "site/shop/test_more.py"];
    assert.deepEqual(lines(site, ...selected), [
      "site: python manage.py test --noinput -- shop.tests.FeeTests.test_fee shop.test_more",
    ]);
    assert.deepEqual(lines({ ...site, "requirements.txt": "pytest-django" }, ...selected), [
      ".: python -m pytest site/shop/tests.py::FeeTests::test_fee site/shop/test_more.py",
    ]);
  });

  it("by Gradle's task for Android and for each platform", () => {
    const task = (script, sourceSet) =>
      lines(
        { "settings.gradle": "include 'app'", "app/build.gradle.kts": script },
        `app/src/${sourceSet}/java/ATest.java`,
      )[0]?.split(" ")[2];
    const flavours = 'android {\n productFlavors { create("free") {} } }';
    assert.equal(task("android {\n}", "test"), ":app:testDebugUnitTest");
    assert.equal(task(flavours, "test"), ":app:testFreeDebugUnitTest");
    assert.equal(task(flavours, "testPaid"), ":app:testPaidDebugUnitTest");
    assert.equal(task(flavours, "testRelease"), ":app:testFreeReleaseUnitTest");
    assert.equal(task(flavours, "androidTest"), undefined);
    assert.equal(task('kotlin { jvm("desktop") }', "commonTest"), ":app:desktopTest");
    assert.equal(task("kotlin { androidTarget() }", "commonTest"), ":app:testDebugUnitTest");
    assert.equal(task("kotlin { androidTarget() }", "androidUnitTest"), ":app:testDebugUnitTest");
    assert.equal(task("kotlin { js { nodejs() } }", "jsTest"), ":app:jsNodeTest");
  });

  it("by CMake's presets", () => {
    const configurePresets = [
      { name: "base", hidden: true, binaryDir: "${sourceDir}/out/${presetName}" },
      { name: "windows", inherits: "base", condition: { type: "const", value: false } },
      { name: "dev", inherits: "base" },
    ];
    const started = (more) =>
      lines({ "CMakeLists.txt": "enable_testing()", "CMakePresets.json": { configurePresets, ...more } }, "a.c").map(
        (line) => line.split(" --output")[0],
      );
    assert.deepEqual(started({}), [
      ".: cmake --build ./out/dev --config Debug",
      ".: ctest --test-dir ./out/dev -C Debug",
    ]);
    const [buildPresets, testPresets] = ["b", "t"].map((name) => [{ name, configurePreset: "dev" }]);
    assert.deepEqual(started({ buildPresets, testPresets }), [".: cmake --build --preset=b", ".: ctest --preset=t"]);
  });

  it("with the flags of .NET's testing platform, where global.json chooses it", () => {
    const started = (reference) =>
      lines(
        {
          "global.json": { test: { runner: "Microsoft.Testing.Platform" } },
          "t/T.csproj": `<Project><PackageReference Include="${reference}" /></Project>`,
          "t/A.cs": "namespace Shop;\npublic class CartTests {}",
        },
        "t/A.cs",
      )[0];
    assert.equal(started("xunit.v3"), "t: dotnet test --project T.csproj --filter-class *Shop.CartTests*");
    assert.equal(started("MSTest"), "t: dotnet test --project T.csproj --filter FullyQualifiedName~Shop.CartTests");
    assert.equal(started("TUnit"), "t: dotnet test --project T.csproj");
  });

  it("apart from the others, when it drives a browser", () => {
    const files = {
      "package.json": { devDependencies: { vitest: "4", cypress: "15", "@playwright/test": "1" } },
      "src/a.test.ts": 'server.use(http.get("/a", async ({ request }) => request.json()));',
      "src/b.spec.ts": 'import { test } from "@playwright/test";',
    };
    const { commands, browserCommands } = commandsFor(files, "src/a.test.ts", "src/b.spec.ts", "cypress/e2e/c.cy.ts");
    assert.deepEqual(
      [commands, browserCommands].map((group) => group.map(({ argv }) => argv.slice(2).join(" "))),
      [
        ["vitest run src/a.test.ts"],
        [String.raw`playwright test [\\/]src/b\.spec\.ts$`, "cypress run --spec cypress/e2e/c.cy.ts"],
      ],
    );
  });
});

describe("a filter for cases", () => {
  before(startParsers);

  const names = (count) => Array.from({ length: count }, (_, index) => `test_with_a_long_name_${index}`);

  it("is left out where it would not fit on the command line", () => {
    const [long, short] = [someCases("test_a.py", ...names(2000)), someCases("test_b.py", "test_one")];
    assert.deepEqual(lines({ "pytest.ini": "", "a.py": "" }, long, short), [
      ".: python -m pytest test_a.py test_b.py::test_one",
    ]);
  });

  it("is left out where a second start would cost more than it spares", () => {
    const few = someCases("a.test.js", "one");
    const many = { ...few, cases: [...few.cases, ...someCases("a.test.js", ...names(30)).cases] };
    assert.deepEqual(
      [few, many].map((each) => lines({ "package.json": VITEST }, each, "b.test.js").length),
      [1, 2],
    );
  });
});
