import assert from "node:assert/strict";
import { parse } from "smol-toml";
import { compileGlobs } from "../../server/src/configuration/globs";
import { declareEntryPoint } from "../../server/src/lsp/actions/entry-point";
import type { Insertion } from "../../server/src/lsp/actions/insertion";
import { silenceCall } from "../../server/src/lsp/actions/silence";
import { startTest } from "../../server/src/lsp/actions/test-stub";

const applied = (text: string, { offset, text: addition }: Insertion) =>
  text.slice(0, offset) + addition + text.slice(offset);

describe("declaring an entry point", () => {
  const declared = (text: string | undefined, file = "a.ts") =>
    applied(
      text ?? "",
      declareEntryPoint(file, (path) => (path === ".blast-radius.toml" ? text : undefined))!,
    );

  for (const [before, after] of [
    [undefined, '[impact]\nentry_points = ["a.ts"]\n'],
    ["[impact] # ours\ninert = []\n", '[impact] # ours\nentry_points = ["a.ts"]\ninert = []\n'],
    ["[impact]\nentry_points = []", '[impact]\nentry_points = ["a.ts"]'],
    [
      "[impact]\n# entry_points = []\nentry_points = ['b']",
      "[impact]\n# entry_points = []\nentry_points = [\"a.ts\", 'b']",
    ],
    ['[impact]\nentry_points = [\n  "b",\n]', '[impact]\nentry_points = [\n  "a.ts",\n  "b",\n]'],
    ["impact.inert = []\n", 'impact.entry_points = ["a.ts"]\nimpact.inert = []\n'],
    ['[[seam]]\nprovider = "x"', '[[seam]]\nprovider = "x"\n\n[impact]\nentry_points = ["a.ts"]\n'],
  ]) {
    it(`adds to ${JSON.stringify(before)}`, () => assert.equal(declared(before), after));
  }

  it("writes a glob that matches just that file", () => {
    const isListed = compileGlobs(
      (parse(declared(undefined, "app/(shop)/[id].ts")).impact as { entry_points: string[] }).entry_points,
    );
    assert.deepEqual(["app/(shop)/[id].ts", "app/shop/i.ts"].map(isListed), [true, false]);
  });

  it("leaves a broken configuration alone, and does not hide a .kimun.toml", () => {
    assert.equal(
      declareEntryPoint("a.ts", () => "[impact"),
      undefined,
    );
    assert.equal(
      declareEntryPoint("a.ts", (path) => (path === ".kimun.toml" ? "[impact]\n" : undefined))!.file,
      ".kimun.toml",
    );
  });
});

describe("silencing a call", () => {
  for (const [file, before, after] of [
    ["a.ts", "{\n  run();\n}", "{\n  // MARK\n  run();\n}"],
    ["a.py", "def f():\n\trun()", "def f():\n\t# MARK\n\trun()"],
    ["a.py", "x = 1 + \\\n  run()", "x = 1 + \\\n  run()  # MARK"],
    ["a.py", 'f"""\n{run()}\n"""', undefined],
    ["a.ts", "`\n${run()}\n`", "`\n${run /* MARK */ ()}\n`"],
    ["a.tsx", "<p>\n  text {run()}\n</p>", "<p>\n  text {run /* MARK */ ()}\n</p>"],
    ["a.tsx", "{\n  run();\n  <p />\n}", "{\n  // MARK\n  run();\n  <p />\n}"],
    ["a.vue", "<script>\nrun();\n</script>", "<script>\n// MARK\nrun();\n</script>"],
    ["a.vue", "<template>\n  <p>{{ run() }}</p>", "<template>\n  <!-- MARK -->\n  <p>{{ run() }}</p>"],
    ["a.c", "#define X \\\n  run()", "#define X \\\n  run /* MARK */ ()"],
  ] as const) {
    it(`keeps the meaning of ${JSON.stringify(before)} in ${file}`, () => {
      const insertion = silenceCall({ file, line: 2, column: before.split("\n")[1].indexOf("run"), length: 3 }, before);
      assert.equal(insertion && applied(before, insertion), after?.replace("MARK", "blast-radius-ignore"));
    });
  }
});

describe("starting a test", () => {
  function stub(file: string, tests: Record<string, string>, others: Record<string, string> = {}, commands = []) {
    const files = { [file]: "export {}", ...tests, ...others };
    return startTest({
      file,
      name: "Cart.addItem",
      testFiles: Object.keys(tests),
      commands,
      read: (path) => files[path],
    })!;
  }

  for (const [file, test, expected] of [
    ["src/a/cart.ts", "src/b/other.spec.ts", "src/a/cart.spec.ts"],
    ["src/a/cart.tsx", "src/b/__tests__/other.test.ts", "src/a/__tests__/cart.test.tsx"],
    ["src/a/cart.ts", "test/other.test.ts", "test/cart.test.ts"],
    ["src/a/b/cart.ts", "test/a/other.test.ts", "test/a/b/cart.test.ts"],
    ["src/cart.ts", "src/cart.test.ts", "src/cart.cart-add-item.test.ts"],
    ["src/Cart.vue", "tests/other.spec.ts", "tests/Cart.spec.ts"],
    ["src/shop/cart.py", "tests/test_other.py", "tests/test_cart.py"],
    ["shop/cart.py", "shop/other_test.py", "shop/cart_test.py"],
    ["src/cart.rs", "tests/other.rs", "tests/cart.rs"],
    ["app/src/main/java/a/Cart.java", "app/src/test/java/b/OtherTests.java", "app/src/test/java/a/CartTests.java"],
    ["src/commonMain/kotlin/Cart.kt", "src/commonTest/kotlin/OtherTest.kt", "src/commonTest/kotlin/CartTest.kt"],
    ["Shop/Cart.cs", "Shop.Tests/OtherTests.cs", "Shop.Tests/CartTests.cs"],
    ["lib/shop/cart.ex", "test/other_test.exs", "test/shop/cart_test.exs"],
  ]) {
    it(`puts a test of ${file} at ${expected}`, () => assert.equal(stub(file, { [test]: "" }).file, expected));
  }

  it("copies another project's layout into a project without tests", () => {
    const manifests = { "a/package.json": "{}", "b/package.json": "{}" };
    assert.equal(stub("b/src/cart.ts", { "a/test/x.test.ts": "" }, manifests).file, "b/test/cart.test.ts");
  });

  it("takes the framework and the quotes from the nearest test", () => {
    assert.equal(
      stub("cart.ts", { "x.test.ts": "import { it } from 'vitest';" }, { "package.json": '"jest"' }).text,
      "import { describe, it } from 'vitest';\n\ndescribe('Cart.addItem', () => {\n  it.todo('Write this test');\n});\n",
    );
  });

  it("takes semicolons and indentation from the nearest test, or else from the source", () => {
    const bare =
      "import { describe, it } from 'vitest'\n\ndescribe('Cart.addItem', () => {\n\tit.todo('Write this test')\n})\n";
    const model = "// A comment;\nimport { it } from 'vitest'\nit('x', () => {\n\tfor (;;) {}\n})\n";
    assert.equal(stub("cart.ts", { "x.test.ts": model }).text, bare);
    assert.doesNotMatch(stub("cart.ts", {}, { "cart.ts": "export function f() {\n  return 1\n}\n" }).text, /;/);
  });

  it("falls back to the commands, the manifest, then node:test", () => {
    const commands = [{ cwd: ".", argv: ["npx", "mocha"] }] as never;
    assert.match(stub("cart.js", {}, {}, commands).text, /^describe.*\n {2}it\("Write this test"\);/);
    assert.match(stub("cart.js", {}, { "package.json": '"jest"' }).text, /^describe.*\n {2}it\.todo/);
    assert.match(stub("cart.cjs", {}).text, /^const \{ describe, it \} = require\("node:test"\)/);
  });

  it("writes a skipped test in each other language", () => {
    assert.match(stub("cart.py", {}).text, /def test_cart_add_item\(\):\n {4}pytest\.skip/);
    assert.match(stub("cart.py", { "test_x.py": "unittest.TestCase" }).text, /self\.skipTest/);
    assert.match(
      stub("cart.go", {}, { "cart.go": "package shop" }).text,
      /^package shop\n[^]*func TestCartAddItem[^]*t\.Skip/,
    );
    assert.match(stub("Cart.java", {}, { "Cart.java": "package a.b;" }).text, /^package a\.b;[^]*jupiter[^]*@Disabled/);
    assert.match(
      stub("Cart.java", { "XTest.java": "import org.junit.Test;" }).text,
      /@Ignore[^]*public void testAddItem/,
    );
    assert.match(stub("Cart.cs", { "T/X.cs": "[Test]" }).text, /NUnit[^]*Ignore/);
    assert.match(stub("cart.cc", { "x_test.cc": "#include <gtest/gtest.h>" }).text, /GTEST_SKIP/);
    const inline = stub("src/cart.rs", {}, { "src/cart.rs": "fn f() {}\n" });
    assert.match(applied("fn f() {}\n", inline), /^fn f\(\) \{\}\n\n#\[cfg\(test\)\]\nmod tests \{[^]*#\[ignore/);
    assert.equal(stub("cart.rb", {}), undefined);
  });
});
