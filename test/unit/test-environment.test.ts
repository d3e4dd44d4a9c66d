import assert from "node:assert/strict";
import { join } from "node:path";
import { localArgv } from "../../server/src/testing/environment";
import { repositoryWith } from "../support/repository";

const PYTHON = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";

describe("starting a test command", () => {
  const { env } = process;
  beforeEach(() => (process.env = { ...env, VIRTUAL_ENV: "", CONDA_PREFIX: "" }));
  afterEach(() => (process.env = env));

  it("takes Python from the active environment, else from the nearest one above the command's folder", () => {
    const root = repositoryWith({ [`.venv/${PYTHON}`]: "", [`api/venv/${PYTHON}`]: "" });
    const started = (cwd: string) => localArgv({ cwd, argv: ["python", "-m", "pytest"] }, root);
    assert.deepEqual(started("api"), [join(root, "api/venv", PYTHON), "-m", "pytest"]);
    assert.equal(started("web")[0], join(root, ".venv", PYTHON));
    process.env.VIRTUAL_ENV = "/elsewhere";
    assert.equal(started("api")[0], "python");
  });

  it("leaves other programs alone", () => {
    assert.deepEqual(localArgv({ cwd: ".", argv: ["go", "test"] }, "/"), ["go", "test"]);
  });
});
