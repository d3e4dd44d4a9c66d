import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { ALL_TESTS, CLI, cli, cliJson, EDIT, linesOf, shop, TESTS_OF_EDIT } from "../support/cli";
import { commit, git, scratchDirectory, write } from "../support/repository";

const selected = async (root, args, options?) => linesOf((await cli(root, ["tests", ...args], options)).stdout);

describe("blast-radius impact", () => {
  it("is the default, works from any folder, and gives the same bytes twice", async () => {
    const root = shop();
    const table = await cli(join(root, "app"), []);
    assert.deepEqual([table.status, table.stderr], [0, ""]);
    assert.match(table.stdout, /Unprotected callers\n.*\n {2}app\/invoice.js:3 +invoice +total/);
    assert.ok(!table.stdout.includes("\u001b"));
    assert.equal((await cli(scratchDirectory(), ["--repo", root, "impact"])).stdout, table.stdout);
  });

  it("prints the Report as JSON, and its findings as SARIF", async () => {
    const root = shop();
    const { changed, structural, projects, pending, trust } = await cliJson(root);
    assert.deepEqual(changed, [
      { file: "core/total.js", line: 1, name: "total", test: false, kind: "function", change: "edited" },
    ]);
    assert.deepEqual(
      [structural.unprotected, projects.affected, pending, trust.fully_verified],
      [["app/invoice.js"], ["app", "core"], [], true],
    );
    const { results } = JSON.parse((await cli(root, ["--format", "sarif"])).stdout).runs[0];
    assert.deepEqual(results.map(({ ruleId }) => ruleId).sort(), ["unprotected-caller", "untested-reach"]);
  });

  it("refuses a patch over the limit, from a file and from a pipe", async () => {
    const [root, folder] = [shop({}), scratchDirectory()];
    write(folder, { "huge.patch": "" });
    truncateSync(join(folder, "huge.patch"), 33 * 2 ** 20);
    for (const [name, input] of [[join(folder, "huge.patch")], ["-", "x".repeat(32 * 2 ** 20 + 1)]]) {
      const { status, stderr } = await cli(root, ["--diff", name], { input });
      assert.equal(status, 2);
      assert.match(stderr, /over the limit of 32 MiB; name its commits/);
    }
  });

  it("says when nothing has changed", async () => {
    assert.match((await cli(shop({}), [])).stdout, /Nothing has changed/);
  });

  it("finds files that usually change too, within the thresholds given", async () => {
    const root = shop({});
    for (const n of [1, 2, 3])
      commit(root, { "core/total.js": `export function total() {\n  return ${n};\n}\n`, "notes.md": `${n}` });
    write(root, EDIT);
    const terse = (...flags) => cli(root, ["--format", "terse", ...flags]);
    const { stdout, stderr } = await terse("--since", "1y");
    assert.equal(stdout, "1\n");
    assert.match(stderr, /Trust: full/);
    for (const flags of [
      ["--min-shared", "4"],
      ["--min-confidence", "0.9"],
      ["--max-changeset", "1"],
      ["--since", "2999-01-01"],
    ])
      assert.equal((await terse(...flags)).stdout, "0\n", flags.join(" "));
  });

  it("lists the affected projects, and all of them when it cannot know", async () => {
    const root = shop();
    assert.deepEqual(await cli(root, ["--affected"]), { status: 0, stdout: "app\ncore\n", stderr: "" });
    write(root, { Makefile: "" });
    const { stdout, stderr } = await cli(root, ["--affected"]);
    assert.equal(stdout, "app\ncore\nsite\n");
    assert.match(stderr, /Makefile/);
  });

  it("exits 1 only for a gate that was asked for and failed", async () => {
    const root = shop();
    const statusOf = async (gate) => (await cli(root, ["--fail-on", gate])).status;
    assert.deepEqual([await statusOf("broken"), await statusOf("broken,unprotected")], [0, 1]);
    write(root, { "core/total.js": "export function sum(price) {\n  return price;\n}\n" });
    assert.equal(await statusOf("broken"), 1);
  });
});

describe("blast-radius tests", () => {
  it("selects the same tests from every way of naming one change", async () => {
    const root = shop();
    assert.deepEqual(await selected(root, []), TESTS_OF_EDIT);
    const input = `${git(root, "diff")}\n`;
    git(root, "checkout", "-q", "-b", "work");
    commit(root);
    for (const args of [["--since-ref", "main"], ["--base", "HEAD~1"], ["--branch"], ["main..work"]])
      assert.deepEqual(await selected(root, args), TESTS_OF_EDIT, args.join(" "));
    git(root, "checkout", "-q", "main");
    for (const args of [
      ["--diff", "-"],
      ["...work"],
      ["--since-ref", "main", "--until-ref", "work"],
      ["--files", "core/total.js"],
    ])
      assert.deepEqual(await selected(root, args, { input }), TESTS_OF_EDIT, args.join(" "));
    assert.deepEqual(await selected(join(root, "core"), ["--files", "total.js"]), TESTS_OF_EDIT);
  });

  it("prints every test file when it cannot narrow, and says why", async () => {
    const root = shop({ ...EDIT, Makefile: "" });
    const { status, stdout, stderr } = await cli(root, ["tests"]);
    assert.deepEqual([status, linesOf(stdout)], [0, ALL_TESTS]);
    assert.match(stderr, /Makefile/);
    assert.deepEqual(await selected(root, ["--ignore", "Makefile"]), TESTS_OF_EDIT);
  });

  it("falls back on each threshold, and on another fingerprint", async () => {
    const root = shop();
    for (const args of [
      ["--max-files", "0"],
      ["--min-density", "99"],
      ["--min-test-reachability", "1"],
      ["--expect-fingerprint", "0"],
    ])
      assert.deepEqual(await selected(root, args), ALL_TESTS, args.join(" "));
    assert.deepEqual(await selected(root, ["--expect-fingerprint", (await cliJson(root)).fingerprint]), TESTS_OF_EDIT);
  });

  it("ends paths with NUL on request, and gives the commands in JSON", async () => {
    const root = shop({ "core/tax.js": "export function tax() {}\n" });
    assert.equal((await cli(root, ["tests", "-z"])).stdout, "core/tax.test.js\0");
    assert.deepEqual((await cliJson(root, "tests")).commands, [
      { cwd: ".", argv: ["node", "--test", "core/tax.test.js"] },
    ]);
  });
});

describe("blast-radius callers", () => {
  it("answers each subject in the order and spelling given", async () => {
    const subjects = ["total.js:2", "app/invoice.js:invoice", "nothing"];
    const answer = await cliJson(join(shop({}), "core"), "callers", ...subjects, "--exclude", "receipt");
    assert.deepEqual(
      answer.subjects.map(({ subject }) => subject),
      subjects,
    );
    assert.deepEqual(
      answer.subjects.map(({ verdict }) => verdict),
      ["referenced", "no-static-callers", "not-found"],
    );
    assert.deepEqual(answer.subjects[0].callers.map(({ file }) => file).sort(), [
      "app/invoice.js",
      "core/total.test.js",
    ]);
  });

  it("follows callers of callers as far as --depth", async () => {
    const root = shop({});
    const furthest = async (...flags: string[]) => {
      const { subjects } = await cliJson(root, "callers", "total", "--transitive", ...flags);
      return Math.max(...subjects[0].callers.map(({ distance }) => distance));
    };
    assert.ok((await furthest()) > 1);
    assert.equal(await furthest("--depth", "1"), 1);
  });

  it("never lets an empty answer read as safe, and lists the candidates of an ambiguous name", async () => {
    const { stdout } = await cli(shop({ "site/tax.js": "export function tax() {}\n" }), ["callers", "invoice", "tax"]);
    assert.match(stdout, /no proof that it is unused.*Ambiguous.*core\/tax.js.*site\/tax.js/s);
  });
});

describe("the command line", () => {
  it("refuses bad input with exit 2 and one line that names it", async () => {
    const root = shop();
    const refusals: [string[], RegExp][] = [
      [["--format", "jsno"], /'jsno'.*"json"/],
      [["--formt", "json"], /--formt.*--format/],
      [["tets"], /"tets".*"tests"/],
      [["--min-confidence", "2"], /--min-confidence.*0 to 1/],
      [["--since", "soon"], /'soon'.*30d/],
      [["--since-ref", "mian"], /mian.*main/],
      [["--since-ref", ""], /not empty/],
      [["--until-ref", "main"], /--since-ref/],
      [["main..main", "--pr", "1"], /range and --pr/],
      [["--diff", "absent.patch"], /absent.patch/],
      [["--diff", "package.json"], /patch/],
      [["--files", "../elsewhere.js"], /outside the repository/],
      [["--repo", scratchDirectory()], /repository/],
      [["callers"], /subject/],
      [["audit"], /--junit/],
    ];
    for (const [args, cause] of refusals) {
      const { status, stdout, stderr } = await cli(root, args);
      assert.deepEqual([status, stdout], [2, ""], args.join(" "));
      assert.match(stderr, /^blast-radius: [^\n]+\n$/);
      assert.match(stderr, cause);
    }
  });

  it("refuses a mistyped configuration key", async () => {
    const root = shop(EDIT, { ".blast-radius.toml": "[impact]\ninret = []\n" });
    for (const args of [[], ["--affected"]]) {
      const { status, stderr } = await cli(root, args);
      assert.equal(status, 2);
      assert.match(stderr, /^blast-radius: \.blast-radius\.toml:2: "inret".*"inert"\?\n$/);
    }
  });

  it("has examples in its help", async () => {
    for (const command of [[], ["impact"], ["tests"], ["run"], ["callers"], ["audit"]]) {
      const { status, stdout } = await cli(scratchDirectory(), [...command, "--help"]);
      assert.equal(status, 0);
      assert.match(stdout, /Examples:\n {2}blast-radius /);
    }
  });

  it("flushes a large answer whole, and is quiet when the reader leaves early", async () => {
    const root = shop({ "app/many.js": `import { total } from "../core/total.js";\n${"total(1);\n".repeat(5000)}` });
    assert.equal((await cliJson(root, "callers", "total")).subjects[0].callers.length, 5003);
    const child = spawn(process.execPath, [CLI, "callers", "total", "--format", "json"], { cwd: root });
    child.stdout.once("data", () => child.stdout.destroy());
    const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    assert.deepEqual([status, errors], [0, []]);
  });

  it("starts the language server", async () => {
    const child = spawn(process.execPath, [CLI, "lsp"], { cwd: scratchDirectory() });
    const request = JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "initialize",
      params: { processId: null, rootUri: null, capabilities: {} },
    });
    child.stdin.write(`Content-Length: ${request.length}\r\n\r\n${request}`);
    let answer = "";
    for await (const chunk of child.stdout) if ((answer += chunk).includes("capabilities")) child.stdin.end();
    assert.match(answer, /codeLensProvider/);
  });
});
