// Which Python files are tests, by the names that pytest, unittest and Django collect.
import type { Role } from "../../facts/rules";

const TEST_NAME = /(^|\/)(test_[^/]*|[^/]*_tests?|tests)\.py$/;
const SUPPORT = /(^|\/)(conftest\.py$|tests?\/)|^testing\//;

export function roleOf(path: string): Role {
  return TEST_NAME.test(path) ? "test" : SUPPORT.test(path) ? "support" : "source";
}
