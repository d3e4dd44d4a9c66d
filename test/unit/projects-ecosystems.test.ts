import assert from "node:assert/strict";
import { readProjects } from "../../server/src/projects/projects";
import { viewOf } from "../support/view";

function read(files) {
  const graph = readProjects(viewOf(files));
  const unread = graph
    .reach({ changed: [], inert: [] })
    .unread.map(({ manifest, message }) => `${manifest}: ${message}`);
  const affectedBy = (path) => graph.reach({ changed: [path], inert: [] }).affected;
  return {
    graph,
    all: graph.all,
    links: graph.links.map(({ from, to, scope }) => `${from} ${to} ${scope}`),
    unread,
    affectedBy,
  };
}

describe("manifests", () => {
  it("npm: follows protocols and aliases, and not what is fetched from elsewhere", () => {
    const { links, unread } = read({
      "a/package.json": { name: "@x/a" },
      "b/package.json": {
        name: "b",
        dependencies: { alias: "workspace:@x/a@^", gone: "workspace:*", packed: "file:../a.tgz" },
      },
      "c/package.json": {
        name: "c",
        devDependencies: { other: "link:../a/dist", b: "catalog:" },
        peerDependencies: { b: "^1" },
      },
      "d/package.json": {
        name: "d",
        dependencies: { "@x/a": "npm:@x/a", b: "github:someone/b", c: "npm:else@1", up: "file:../../sibling" },
      },
    });
    assert.deepEqual(links, ["b a runtime", "c a dev", "c b runtime", "d a runtime"]);
    assert.deepEqual(unread, ["b/package.json: it depends on the local gone, but no project has that name"]);
  });

  it("npm: takes the nearest of two packages with one name", () => {
    const { links } = read({
      "x/ui/package.json": { name: "ui" },
      "y/ui/package.json": { name: "ui" },
      "y/app/package.json": { dependencies: { ui: "1" } },
    });
    assert.deepEqual(links, ["y/app y/ui runtime"]);
  });

  it("npm: sees one project where a workspace has no member, or a nested file only sets the module type", () => {
    assert.deepEqual(
      read({ "package.json": { name: "a" }, "pnpm-workspace.yaml": "onlyBuiltDependencies: []" }).affectedBy(
        "Makefile",
      ),
      ["."],
    );
    assert.deepEqual(read({ "package.json": { name: "a" }, "src/esm/package.json": { type: "module" } }).all, ["."]);
  });

  it("Cargo: resolves inherited and patched dependencies from the workspace's root", () => {
    const { links, unread } = read({
      "Cargo.toml":
        '[workspace]\n[workspace.dependencies]\na = { path = "crates/a" }\n[patch.crates-io]\nb = { path = "crates/b" }',
      "crates/a/Cargo.toml": '[package]\nname = "a"',
      "crates/b/Cargo.toml": '[package]\nname = "b"\n[dependencies]\na = { workspace = true, optional = true }',
      "crates/c/Cargo.toml":
        '[package]\nname = "c"\n[dependencies]\na = "1"\nb = "1"\nlost.workspace = true\nold = { path = "../old" }',
    });
    assert.deepEqual(links, ["crates/b crates/a optional", "crates/c crates/b runtime"]);
    assert.deepEqual(unread, [
      "crates/c/Cargo.toml: it depends on crates/old, where there is no project",
      "crates/c/Cargo.toml: it inherits lost, which its workspace does not declare",
    ]);
  });

  it("Go: applies the replacements of go.work, and reaches the modules that it uses from outside its folder", () => {
    const { links, affectedBy } = read({
      "work/go.work": "use (\r\n\t../a // first\r\n)\r\nreplace ex.com/lib v1.0.0 => ../fork\r\n",
      "a/go.mod": 'module "ex.com/a"\nrequire ex.com/lib v1.0.0\n// require ex.com/b v1.0.0',
      "b/go.mod": "module ex.com/b",
      "fork/go.mod": "module ex.com/fork",
    });
    assert.deepEqual(links, ["a fork runtime"]);
    assert.deepEqual(affectedBy("work/go.work"), ["a"]);
  });

  it("Mix: counts the paths that are built at run time", () => {
    const { links, unread } = read({
      "a/mix.exs": "[app: :a]",
      "b/mix.exs":
        '[app: :b, deps: [{:a, path: "../a", only: [:dev, :test]}, {:x, path: Path.expand("../x")}, {:y, path: "#{@root}/y"}]]',
      "c/mix.exs": '[app: :c, deps: [{:a, "~> 1.0", path: "../a", only: [:prod, :test]}]]',
    });
    assert.deepEqual(links, ["b a dev", "c a runtime"]);
    assert.deepEqual(unread, ["b/mix.exs: 2 of its local dependencies cannot be read without running it"]);
  });

  it("Python: reads Poetry, PDM, uv paths, setup.cfg, setup.py and requirements files", () => {
    const { all, links, unread, graph } = read({
      "core/pyproject.toml": '[project]\nname = "Mill.Core"',
      "core/mill/setup.py": "def setup(hass): pass",
      "tools/pyproject.toml": "[tool.ruff]",
      "poetry/pyproject.toml":
        '[tool.poetry]\nname = "p"\n[tool.poetry.group.test.dependencies]\nx = { path = "../core" }',
      "pdm/pyproject.toml":
        '[project]\nname = "q"\n[tool.pdm.dev-dependencies]\nt = ["-e file:///${PROJECT_ROOT}/../core#egg=core"]',
      "uv/pyproject.toml":
        '[project]\nname = "u"\ndependencies = ["x", "p"]\n[tool.uv.sources]\nx = { path = "../core" }\np = { git = "https://example.test/p" }',
      "cfg/setup.cfg":
        "[metadata]\nname = cfg\n[options]\ninstall_requires =\n  attrs\n  mill_core>=1\n[options.extras_require]\nall = p",
      "py/setup.py": 'from setuptools import setup\nNEEDS = ["cfg[all]>=1"]\nsetup(name="py", install_requires=NEEDS)',
      "api/requirements.txt": "-r more.txt\n--index-url https://example.test\n-e ../core[fast]  # ours\n./uv\nattrs==1",
      "api/requirements/test.txt": "-e ../py",
      "api/app.py": "",
      "docs/requirements.txt": "sphinx",
      "docs/conf.py": "",
    });
    assert.deepEqual(all, ["api", "cfg", "core", "pdm", "poetry", "py", "uv"]);
    assert.deepEqual(links, [
      "api core runtime",
      "api py dev",
      "api uv runtime",
      "cfg core runtime",
      "cfg poetry optional",
      "pdm core dev",
      "poetry core dev",
      "py cfg runtime",
      "uv core runtime",
    ]);
    assert.deepEqual(unread, []);
    assert.deepEqual(
      ["py/setup.py", "core/mill/setup.py"].map((path) => graph.isManifest(path)),
      [true, false],
    );
  });

  it("Python: does not let the tools' requirements make a project of a monorepo's root", () => {
    const { affectedBy } = read({
      "requirements-dev.txt": "ruff",
      "a/pyproject.toml": "[project]",
      "b/pyproject.toml": "[project]",
      "a/x.py": "",
    });
    assert.deepEqual(affectedBy("Makefile"), ["a", "b"]);
  });

  it("Python: takes no page of reStructuredText for a requirements file", () => {
    const { affectedBy } = read({
      "a/pyproject.toml": "[project]",
      "a/docs/constraints.txt": ".. module:: a.constraints\n\n../../b\n",
      "b/pyproject.toml": "[project]",
      "b/x.py": "",
    });
    assert.deepEqual(affectedBy("b/x.py"), ["b"]);
  });

  it("Maven: inherits groups, properties and dependencies from parents", () => {
    const dependency = (artifact, more = "") =>
      `<dependency><groupId>\${project.groupId}</groupId><artifactId>${artifact}</artifactId>${more}</dependency>`;
    const pom = (name, body = "") =>
      `<project><parent><groupId>g</groupId><artifactId>top</artifactId></parent><artifactId>${name}</artifactId>${body}</project>`;
    const { all, links, unread, affectedBy } = read({
      "pom.xml": `<project><groupId>g</groupId><artifactId>top</artifactId><properties><main>core</main></properties><modules><module>core</module></modules><dependencies>${dependency("kit", "<scope>test</scope>")}</dependencies></project>`,
      "kit/pom.xml": pom("kit"),
      "core/pom.xml": pom(
        "core",
        `<dependencyManagement><dependencies>${dependency("app")}</dependencies></dependencyManagement>`,
      ),
      "app/pom.xml": pom(
        "app",
        `<dependencies>${dependency("${main}")}${dependency("${unknown}")}<!-- ${dependency("kit")} --></dependencies>`,
      ),
    });
    assert.deepEqual(links, ["app core runtime", "app kit dev", "core kit dev"]);
    assert.deepEqual(unread, [
      "app/pom.xml: it depends on g:${unknown}, whose property is not defined in the repository",
    ]);
    assert.deepEqual(affectedBy("pom.xml"), all);
  });

  it("Gradle: reads includes, moved folders, accessors, and dependencies declared from the root", () => {
    const { all, links, unread, affectedBy } = read({
      "settings.gradle.kts":
        'include(\n  ":app",\n  ":libs:data-core", // why\n  "kit"\n)\nproject(":kit").projectDir = file("tools/kit")',
      "build.gradle": "project(':libs:data-core') {\n  dependencies { compileOnly project(':kit') }\n}",
      "app/build.gradle.kts":
        'dependencies {\n  implementation(projects.libs.dataCore)\n  testImplementation(project(path = ":kit"))\n  // api(project(":x"))\n  api(project(name))\n}',
      "libs/data-core/src/A.kt": "",
      "tools/kit/build.gradle": "",
    });
    assert.deepEqual(links, ["app libs/data-core runtime", "app tools/kit dev", "libs/data-core tools/kit build"]);
    assert.deepEqual(unread, ["app/build.gradle.kts: it names a project that is known only when it runs"]);
    assert.deepEqual(affectedBy("gradle/libs.versions.toml"), all);
  });

  it(".NET: follows project references, whatever their separators and properties", () => {
    const project = (...paths) =>
      `<Project><ItemGroup>${paths.map((path) => `<ProjectReference Include="${path}" />`).join("")}</ItemGroup></Project>`;
    const { links, affectedBy } = read({
      "src/Directory.Build.props": "<Project />",
      "src/Core/Core.csproj": project(),
      "src/App/App.fsproj": project("..\\Core\\Core.csproj"),
      "test/App.Tests/App.Tests.csproj": project("$(SourceRoot)App\\App.fsproj"),
      "tools/Tool.csproj": project(),
    });
    assert.deepEqual(links, ["src/App src/Core runtime", "test/App.Tests src/App runtime"]);
    assert.deepEqual(affectedBy("src/Directory.Build.props"), ["src/App", "src/Core", "test/App.Tests"]);
  });

  it("CMake and Kaikai: a tree of lists is one project", () => {
    assert.deepEqual(read({ "c/CMakeLists.txt": "", "c/tests/CMakeLists.txt": "", "k/kai.toml": 'name = "k"' }).all, [
      "c",
      "k",
    ]);
  });
});
