// Code and manifests that refer to themselves, as half-done work does. Each `work` is edited, and `user` calls it.
import assert from "node:assert/strict";
import { readProjects } from "../../server/src/projects/projects";
import { analysed } from "../support/analysis";
import { repositoryWith } from "../support/repository";
import { viewOf } from "../support/view";

const CYCLES: Record<string, Record<string, string>> = {
  Python: {
    "a.py": "from b import *\nfrom b import loop\nclass A(B): pass\ndef work(): return 1\n",
    "b.py":
      "from a import *\nfrom a import loop\nclass B(A): pass\nx = y\ny = x\ndef user(): loop(absent, B().gone(), x.z, work())\n",
  },
  Go: {
    "go.mod": "module m\n",
    "a.go":
      "package m\ntype A struct{ *B }\ntype B struct{ *A }\ntype I interface{ J }\ntype J interface{ I }\ntype T = U\ntype U = T\nfunc work() int { return 1 }\n",
    "b.go": "package m\nfunc user(a A, i I, t T) { a.gone(); i.gone(); t.gone(); work() }\n",
  },
  Rust: {
    "Cargo.toml": '[package]\nname = "m"\n',
    "src/lib.rs": "mod a;\nmod b;\n",
    "src/a.rs":
      "pub use crate::b::*;\npub use crate::b::ring;\npub trait A: B {}\npub type T = U;\npub fn work() -> i32 { 1 }\n",
    "src/b.rs":
      "pub use crate::a::*;\npub use crate::a::ring;\npub trait B: A {}\npub type U = T;\nfn user(a: &dyn A, t: T) { ring(absent); a.gone(); t.gone(); work(); }\n",
  },
  Java: {
    "A.java": "class A extends B implements I { int work() { return 1; } }\ninterface I extends I {}\n",
    "B.java": "class B extends A { <T extends U, U extends T> void user(T t) { t.gone(); gone(); work(); } }\n",
  },
  Kotlin: {
    "A.kt": "open class A : B() {\n  fun work() = 1\n}\ntypealias T = U\ntypealias U = T\nval x = y\nval y = x\n",
    "B.kt": "open class B : A() {\n  fun user(t: T) {\n    t.gone(x.z)\n    gone()\n    work()\n  }\n}\n",
  },
  "C++": {
    "a.h":
      '#include "b.h"\nstruct A : B { int work() { return 1; } };\nusing T = U;\nnamespace p { using namespace q; }\n',
    "b.h":
      '#include "a.h"\nusing U = T;\nnamespace q { using namespace p; }\nstruct B : A { void user(T t) { t.gone(); p::gone(); work(); } };\n',
  },
  "C#": {
    "A.cs": "class A : B, I { public int work() { return 1; } }\ninterface I : I {}\n",
    "B.cs": "using T = U;\nusing U = T;\nclass B : A { void user(T t) { t.gone(); gone(); work(); } }\n",
  },
  Elixir: {
    "lib/a.ex": "defmodule A do\n  import B\n  use B\n  defdelegate ring(x), to: B\n  def work, do: 1\nend\n",
    "lib/b.ex":
      "defmodule B do\n  import A\n  use A\n  defdelegate ring(x), to: A\n  def user, do: ring(gone(work()))\nend\n",
  },
  Kaikai: {
    "a.kai": "import b\npub fn work() : Int = 1\n",
    "b.kai": "import a\npub fn user() : Int = gone(a.work())\n",
  },
};

describe("a cycle", () => {
  for (const [language, files] of Object.entries(CYCLES)) {
    it(`of imports, aliases and inheritance ends, and hides no caller: ${language}`, async () => {
      const edited = Object.entries(files).map(([path, text]) => [path, text.replace(" 1", " 2")]);
      const { report } = await analysed(repositoryWith(files, Object.fromEntries(edited)));
      assert.deepEqual(
        [report.callers.map(({ name }) => name.split(".").at(-1)), report.trust.uncertainties],
        [["user"], []],
      );
    });
  }

  it("of Maven parents and properties, or of included Gradle builds, ends", () => {
    const pom = (own: string, other: string) =>
      `<project><artifactId>${own}</artifactId><parent><artifactId>${other}</artifactId></parent><properties><p>\${p}\${p}</p></properties>
       <dependencies><dependency><artifactId>\${p}</artifactId></dependency></dependencies></project>`;
    const files = {
      "a/pom.xml": pom("a", "b"),
      "b/pom.xml": pom("b", "a"),
      "c/settings.gradle": "includeBuild '../d'",
      "d/settings.gradle": "includeBuild '../c'",
    };
    const { affected } = readProjects(viewOf(files)).reach({ changed: ["a/x", "c/x"], inert: [] });
    assert.deepEqual(affected, ["a", "b", "c", "d"]);
  });
});
