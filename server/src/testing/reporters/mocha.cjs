// A mocha reporter that prints as `spec` does, and writes a line of JSON for each case. mocha takes only one reporter.
const { appendFileSync, realpathSync } = require("node:fs");
const { createRequire } = require("node:module");

const path = process.env.BLAST_RADIUS_RESULTS;
const mocha = createRequire(realpathSync(process.argv[1]))("mocha");
const { Spec } = (mocha.default ?? mocha).reporters;

module.exports = class extends Spec {
  constructor(runner, options) {
    super(runner, options);
    const write = (test, status, message) => {
      // A hook that fails before a case is that case's failure.
      const subject = test.type === "hook" ? (test.ctx?.currentTest ?? test) : test;
      const record = { file: subject.file ?? subject.parent?.file, titles: subject.titlePath(), status, message };
      appendFileSync(path, `${JSON.stringify(record)}\n`);
    };
    runner.on("pass", (test) => write(test, "passed"));
    runner.on("pending", (test) => write(test, "skipped"));
    runner.on("fail", (test, error) => write(test, "failed", String(error?.stack ?? error)));
  }
};
