// What VS Code loads to run the tests that use its API. The outcome goes to a file, which the runner prints.
import { writeFileSync } from "node:fs";
import { runMocha } from "../support/mocha";

export async function run() {
  const lines: string[] = [];
  const load = () => {
    require("./scene.test");
    require("./actions.test");
    require("./workspaces.test");
  };
  const counts = await runMocha(load, process.env.EDITOR_TEST_PATTERN ?? "", (line) => lines.push(line));
  writeFileSync(process.env.EDITOR_TEST_RESULTS!, JSON.stringify({ ...counts, lines }));
}
