import assert from "node:assert/strict";
import { readConfiguration } from "../../server/src/configuration/configuration";
import { isInert } from "../../server/src/projects/inert";
import { readProjects } from "../../server/src/projects/projects";
import { viewOf } from "../support/view";

const graphOf = (files) => readProjects(viewOf(files));
const reach = (files, ...changed) => graphOf(files).reach({ changed, inert: [] });

const WORKSPACE = {
  "package.json": { workspaces: ["*"] },
  "core/package.json": { name: "core" },
  "forms/package.json": { name: "forms", dependencies: { core: "*" } },
  "app/package.json": { name: "app", dependencies: { forms: "*" }, devDependencies: { core: "*" } },
  "site/package.json": { name: "site", optionalDependencies: { app: "*" } },
  "lint/package.json": { name: "lint", devDependencies: { core: "*" } },
  "review/package.json": { name: "review", dependencies: { lint: "*" } },
};

describe("the project graph", () => {
  it("stops at a dev dependency, unless a runtime path leads on from there", () => {
    const { reached, affected, total } = reach(WORKSPACE, "core/index.js");
    assert.deepEqual(
      reached.map(({ project, origin, distance, via, scope }) => [project, origin, distance, via, scope]),
      [
        ["app", "core", 1, null, "dev"],
        ["forms", "core", 1, null, "runtime"],
        ["lint", "core", 1, null, "dev"],
        ["site", "core", 3, "app", "optional"],
      ],
    );
    assert.deepEqual(affected, ["app", "core", "forms", "lint", "site"]);
    assert.equal(total, 6);
  });

  it("reaches every member from the workspace's lock file, which is not of unknown reach", () => {
    const { changed, reached, outside } = reach(WORKSPACE, "yarn.lock");
    assert.deepEqual([changed, outside], [[], []]);
    assert.deepEqual(
      new Set(reached.map(({ origin, distance, scope }) => `${origin} ${distance} ${scope}`)),
      new Set([". 1 workspace"]),
    );
    assert.equal(reached.length, 6);
  });

  it("affects everything from a file outside every project, unless the call graph knows its reach", () => {
    const graph = graphOf(WORKSPACE);
    const change = { changed: ["tools/x.ts"], inert: [], alsoReached: ["app/main.ts", "tools/y.ts"] };
    assert.deepEqual(graph.reach(change).affected, graph.all);
    const narrowed = graph.reach({ ...change, analysed: new Set(["tools/x.ts"]) });
    assert.deepEqual([narrowed.affected, narrowed.outside], [["app", "site"], []]);
  });

  it("survives a cycle", () => {
    const files = {
      "a/package.json": { name: "a", dependencies: { b: "1" } },
      "b/package.json": { name: "b", dependencies: { a: "1" } },
    };
    assert.deepEqual(reach(files, "a/x.js").affected, ["a", "b"]);
    assert.deepEqual([...graphOf(files).dependenciesOf("b")], ["b", "a"]);
  });

  it("lists all that a project depends on", () => {
    assert.deepEqual([...graphOf(WORKSPACE).dependenciesOf("site")].sort(), ["app", "core", "forms", "site"]);
  });

  it("takes a repository with no manifest as one project", () => {
    const { affected, outside, manifests } = reach({ "src/a.c": "" }, "src/a.c", "Makefile");
    assert.deepEqual([affected, outside, manifests], [["."], [], {}]);
  });

  it("keeps the folder of a broken manifest as a project, and names the manifest", () => {
    for (const manifest of ["package.json", "Cargo.toml", "pyproject.toml", "pom.xml", "a.csproj", "kai.toml"]) {
      const { affected, unread } = reach({ [`a/${manifest}`]: '{ <"half', "b/go.mod": "module b" }, "a/x");
      assert.deepEqual(affected, ["a"]);
      assert.deepEqual(
        unread.map((entry) => entry.manifest),
        [`a/${manifest}`],
      );
      assert.doesNotMatch(unread[0].message, /\n/);
    }
  });

  it("finds no project among installed tools", () => {
    assert.deepEqual(
      graphOf({ "package.json": {}, ".yarn/sdks/typescript/package.json": { name: "typescript" } }).all,
      ["."],
    );
  });
});

describe("inert files", () => {
  const view = viewOf({
    "pyproject.toml": "[project]",
    ".blast-radius.toml": '[impact]\ninert = ["notes", "**/*.toml"]\ntests = ["checks/**"]',
  });
  const inert = (path) => isInert(path, readConfiguration(view), readProjects(view));

  it("are documents, licences, settings of editors and git, and configured globs", () => {
    const paths = [
      "README.md",
      "docs/a.rst",
      "LICENSE",
      "LICENSE-MIT",
      "COPYING.LESSER",
      ".vscode/launch.json",
      "a/.gitignore",
      "notes/a.ipynb",
    ];
    assert.deepEqual(paths.filter(inert), paths);
  });

  it("are never manifests, test data or code with such a name", () => {
    const paths = [
      "requirements-dev.txt",
      "requirements/base.txt",
      "a/CMakeLists.txt",
      "pyproject.toml",
      "tests/golden.txt",
      "checks/a.md",
      "LICENSE.js",
      "license.py",
      "tsconfig.json",
      ".gitmodules",
    ];
    assert.deepEqual(paths.filter(inert), []);
  });
});
