// The results of tests that something else ran.
export { filesOf, parseJunit } from "../testing/junit";
