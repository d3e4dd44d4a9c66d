import assert from "node:assert/strict";
import { filesOf, parseJunit } from "../../server/src/testing/junit";

const TESTS = {
  "a/test/cart.test.ts": 'it("adds tax"',
  "b/test/cart.test.ts": 'it("is empty"',
  "web/sum.test.js": "",
  "api/tests/test_cart.py": "",
  "core/src/test/java/com/shop/CartTest.java": "",
  "go/cart/one_test.go": "func TestTotal(",
  "go/cart/two_test.go": "func TestTotalTwice(",
  "go/tax/one_test.go": "func TestTotal(",
};

function attribute(attributes, fault = "<failure/>", suite = "suite") {
  const xml = `<testsuites><testsuite name="${suite}"><testcase name="ok"/><testcase ${attributes}>${fault}</testcase></testsuite></testsuites>`;
  return parseJunit(xml, "junit.xml").failures.flatMap((failure) =>
    filesOf(failure, Object.keys(TESTS), (file) => TESTS[file]),
  );
}

describe("failures in JUnit XML", () => {
  it("are traced to their file, however the runner names it", () => {
    assert.deepEqual(attribute('name="x" file="/ci/work/web/sum.test.js"'), ["web/sum.test.js"]);
    assert.deepEqual(attribute('name="Cart &gt; is empty" classname="test/cart.test.ts"'), ["b/test/cart.test.ts"]);
    assert.deepEqual(attribute('name="x" classname="test"', "<failure>at file:///ci/web/sum.test.js:3:1</failure>"), [
      "web/sum.test.js",
    ]);
    assert.deepEqual(attribute('name="test_x[1]" classname="tests.test_cart.TestTotal"', "<error/>"), [
      "api/tests/test_cart.py",
    ]);
    assert.deepEqual(attribute('name="x" classname="com.shop.CartTest$Inner"'), [
      "core/src/test/java/com/shop/CartTest.java",
    ]);
    assert.deepEqual(attribute('name="TestTotal/empty" classname="ex.com/go/cart"'), ["go/cart/one_test.go"]);
  });

  it("are not guessed at, and a skipped case is none", () => {
    assert.deepEqual(attribute('name="unheard of" classname="Nothing"'), []);
    assert.deepEqual(attribute('name="x" file="web/sum.test.js"', "<skipped/>"), []);
  });

  it("are not read from a report that is cut short, or of another kind", () => {
    assert.throws(() => parseJunit("<testsuite><testcase", "out.xml"), /out.xml is not valid XML/);
    assert.throws(() => parseJunit("<coverage/>", "out.xml"), /out.xml has no <testsuite>/);
  });
});
