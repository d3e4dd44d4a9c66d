// The results of runners that the tests cannot start, in the form that their documentation gives.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Tally } from "../../server/src/testing/tally";
import { scratchDirectory, write } from "../support/repository";
import { commandsFor, someCases, wholeFile } from "../support/running";
import { startParsers } from "../support/view";

/** `reports` are what the runner writes, by their path from the repository or, with "scratch/", from the scratch folder. */
function resultsOf(files, selected, reports: Record<string, string>, { exitCode = 1, before = {} } = {}) {
  const { commands, browserCommands } = commandsFor(files, ...selected);
  const [command] = [...commands, ...browserCommands];
  const root = scratchDirectory();
  write(root, before);
  const launch = command.launch({ root, folder: root, scratch: join(root, "scratch"), fileOf: (path) => path });
  write(root, reports);
  const tally = new Tally(selected);
  tally.add(command.files, launch.read(exitCode));
  return {
    cases: tally.cases.map(({ file, name, status, failed_line = "" }) =>
      `${file}:${name}: ${status} ${failed_line}`.trim(),
    ),
    notRun: tally.notRun().map(({ file }) => file),
  };
}

describe("a runner's results", () => {
  before(startParsers);

  it("are read from .NET's TRX", () => {
    const files = {
      "T.csproj": '<Project><PackageReference Include="xunit" /></Project>',
      "Cart.cs": "namespace Shop;\npublic class CartTests {}",
      "Tax.cs": "namespace Shop;\npublic class TaxTests {}",
    };
    const trx = `<TestRun><Results>
      <UnitTestResult testId="1" outcome="Passed" />
      <UnitTestResult testId="2" outcome="Failed"><Output><ErrorInfo>
        <Message>Values differ</Message><StackTrace>at Shop.CartTests.Empty.Costs() in /shop/Cart.cs:line 12</StackTrace>
      </ErrorInfo></Output></UnitTestResult></Results><TestDefinitions>
      <UnitTest id="1"><TestMethod className="Shop.CartTests, T" name="Shop.CartTests.Adds(count: 1)" /></UnitTest>
      <UnitTest id="2"><TestMethod className="Shop.CartTests+Empty" name="Costs" /></UnitTest>
      </TestDefinitions></TestRun>`;
    assert.deepEqual(resultsOf(files, ["Cart.cs", "Tax.cs"].map(wholeFile), { "scratch/a.trx": trx }), {
      cases: ["Cart.cs:CartTests > Adds: passed", "Cart.cs:CartTests > Empty > Costs: failed 12"],
      notRun: ["Tax.cs"],
    });
  });

  it("are read from Cypress's report of each spec", () => {
    const xml = `<testsuites><testsuite name="Root Suite" file="a.cy.js" />
      <testsuite name="Root Suite > cart > empty"><testcase name="cart empty costs nothing" classname="costs nothing">
        <failure message="Timed out">AssertionError: Timed out at Context.eval (webpack:///./a.cy.js:4:8)</failure>
      </testcase></testsuite></testsuites>`;
    const files = { "package.json": { devDependencies: { cypress: "15" } } };
    assert.deepEqual(resultsOf(files, ["a.cy.js", "b.cy.js"].map(wholeFile), { "scratch/1.xml": xml }), {
      cases: ["a.cy.js:cart > empty > costs nothing: failed 4"],
      notRun: ["b.cy.js"],
    });
  });

  it("are read from Gradle's folder, whose old reports count only when the build succeeded", () => {
    const test = "src/test/java/shop/FeesTest.java";
    const xml = '<testsuite><testcase name="adds(int)[1]" classname="shop.FeesTest$Exactly" /></testsuite>';
    const report = { "build/test-results/test/TEST-shop.FeesTest$Exactly.xml": xml };
    const read = (written, options) =>
      resultsOf({ "settings.gradle": "" }, [someCases(test, "FeesTest > Exactly > adds")], written, options);
    const passed = { cases: [`${test}:FeesTest > Exactly > adds: passed`], notRun: [] };
    assert.deepEqual(read(report, {}), passed);
    assert.deepEqual(read({}, { before: report, exitCode: 0 }), passed);
    assert.deepEqual(read({}, { before: report }), { cases: [], notRun: [test] });
  });

  it("leave a file incomplete when one of its selected cases has none", () => {
    const tally = new Tally([someCases("a.py", "one", "two")]);
    tally.add(["a.py"], { observed: [{ file: "a.py", titles: ["one"], status: "passed" }] });
    assert.deepEqual(tally.notRun(), [{ file: "a.py", reason: "no result for two: its runner did not report it" }]);
  });
});
