// The readers of manifests, settings, globs and coverage reports, on made-up and on damaged input.
import fc from "fast-check";
import assert from "node:assert/strict";
import { compileGlobs } from "../../server/src/configuration/globs";
import { parseCoverage } from "../../server/src/evidence/coverage/formats";
import { parseDirectives } from "../../server/src/projects/ecosystems/go";
import { parseRequirement } from "../../server/src/projects/ecosystems/requirements";
import { parseIni } from "../../server/src/projects/ini";
import { invocationsOf } from "../../server/src/testing/runners/javascript/scripts";
import { POLYGLOT, readingOf } from "../support/polyglot";
import { mutated, mutations, runs } from "../support/properties";
import { startParsers, viewOf } from "../support/view";

const word = fc.stringMatching(/^[a-z][a-z\d]{0,6}$/);
const blank = fc.constantFrom("", " ", "\t ");
const SYNTAX = ["\\", "/", "../", "!", "?", "+(", "|", "$", "${", "**", "--", "null", '""', "__proto__", "constructor"];

describe("damage to a file leaves a sound reading, and other folders as they were", function () {
  this.timeout(0);
  let clean;
  before(async () => {
    await startParsers();
    clean = readingOf(viewOf(POLYGLOT));
  });

  for (const [path, text] of Object.entries(POLYGLOT).filter(([, content]) => content !== "")) {
    it(path, () => {
      const folder = `${path.split("/")[0]}/`;
      const isElsewhere = (project: string) => project !== "." && !`${project}/`.startsWith(folder);
      const property = fc.property(mutations(...SYNTAX), (edits) => {
        const { projects, links, commands, faults } = readingOf(viewOf({ ...POLYGLOT, [path]: mutated(text, edits) }));
        assert.ok(links.every(({ from, to }) => from !== to && projects.includes(from) && projects.includes(to)));
        assert.ok(commands.every(({ argv }) => argv.length > 0 && argv.every((each) => typeof each === "string")));
        assert.ok(faults.every(({ manifest }) => manifest === path || manifest.startsWith(folder)));
        assert.deepEqual(projects.filter(isElsewhere), clean.projects.filter(isElsewhere));
      });
      fc.assert(property, runs(20));
    });
  }
});

describe("the small parsers", function () {
  this.timeout(0);

  it("read back any INI file", () => {
    const sections = fc.dictionary(word, fc.dictionary(word, fc.array(word)));
    const property = fc.property(sections, blank, fc.constantFrom("=", ":"), (written, gap, sign) => {
      const entries = (table, write) => Object.entries(table).map(([key, value]) => write(key, value));
      const text = entries(written, (name, keys) => [
        `[${name}]`,
        "# note",
        ...entries(keys, (key, values) => key + gap + sign + gap + values.join("\n  ")),
      ]);
      const joined = (keys) => Object.fromEntries(entries(keys, (key, values) => [key, values.join("\n")]));
      assert.deepEqual(
        parseIni(text.flat().join("\n")),
        Object.fromEntries(entries(written, (name, keys) => [name, joined(keys)])),
      );
    });
    fc.assert(property, runs());
  });

  it("read back the directives of a go.mod, in a block or one by one", () => {
    const property = fc.property(fc.array(fc.tuple(word, word)), fc.boolean(), blank, (modules, isBlock, gap) => {
      const lines = modules.map(([name, version]) => `${gap}"${name}" ${version}${gap}// indirect )\n`);
      const text = isBlock ? `require${gap}(\n${lines.join("")})\n` : lines.map((line) => `require ${line}`).join("");
      assert.deepEqual(parseDirectives(`${text}go 1.21\n`)("require"), modules);
    });
    fc.assert(property, runs());
  });

  it("find the name of a requirement, whatever follows it", () => {
    const rest = fc.subarray(["[all, fast]", ">=1.0,<2", '; os_name == "nt"', " # a/b"]);
    const property = fc.property(word, word, fc.constantFrom("-", "_", "."), blank, rest, (a, b, sign, gap, parts) => {
      const line = [gap + a.toUpperCase() + sign + b, ...parts].join(gap);
      assert.deepEqual(parseRequirement(line, "dev", "m"), { manifest: "m", scope: "dev", name: `${a}-${b}` });
    });
    fc.assert(property, runs());
  });

  it("read back the quoted arguments of a script", () => {
    const argument = fc.stringMatching(/^[a-z][a-z &|;*]{0,8}$/);
    const property = fc.property(fc.array(argument), argument, fc.constantFrom('"', "'"), (operands, value, quote) => {
      const [config, ...rest] = [value, ...operands].map((text) => quote + text + quote);
      const found = invocationsOf(/^mocha$/, { test: `tsc&&npx mocha --config ${config} ${rest.join(" ")}; exit` });
      assert.deepEqual(found, [{ flags: new Map([["config", [value]]]), operands, nodeOptions: [], env: {} }]);
    });
    fc.assert(property, runs());
  });

  it("match by a folder's glob all that is under it, and nothing beside it", () => {
    const parts = fc.array(word, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
    const [start, end] = [fc.constantFrom("", "/", "./"), fc.constantFrom("", "/", "/**")];
    const property = fc.property(start, parts, end, parts, (before, folder, after, below) => {
      const [glob, file] = [before + folder + after, `${folder}/${below}`];
      assert.deepEqual(
        [compileGlobs([glob])(file), compileGlobs([glob])(`${folder}-/a`), compileGlobs([glob, `!${file}`])(file)],
        [true, false, false],
      );
    });
    fc.assert(property, runs());
  });
});

describe("the parsers of coverage reports", function () {
  this.timeout(0);
  const rows = fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 9999 }), fc.nat()), {
    minLength: 1,
    selector: ([line]) => line,
  });
  const report = fc.uniqueArray(fc.tuple(word, rows), { minLength: 1, selector: ([path]) => path });
  const each = (items, write) => items.map((item) => write(...item)).join("");
  const writers = {
    LCOV: (files) =>
      each(files, (path, lines) => `SF:${path}\n${each(lines, (line, n) => `DA:${line},${n}\n`)}end_of_record\n`),
    Cobertura: (files) => {
      const row = (line, n) => `<line number="${line}" hits="${n}"/>\n`;
      const classes = each(
        files,
        (path, lines) => `<class filename="${path}"><lines>${each(lines, row)}</lines></class>`,
      );
      return `<coverage><packages>${classes}</packages></coverage>`;
    },
    "Go's format": (files) =>
      `mode: count\n${each(files, (path, lines) => each(lines, (line, n) => `${path}:${line}.1,${line}.9 1 ${n}\n`))}`,
  };
  const parsed = (text: string) => [...parseCoverage(text).files].map(([path, hits]) => [path, [...hits()]]);

  for (const [format, written] of Object.entries(writers)) {
    it(`read back ${format}`, () => {
      fc.assert(
        fc.property(report, (files) => assert.deepEqual(parsed(written(files)), files)),
        runs(),
      );
    });

    it(`give sound counts for damaged ${format}, or say what is wrong`, () => {
      const property = fc.property(report, mutations("-", "e", "9".repeat(20), "<lines>"), (files, edits) => {
        let found;
        try {
          found = parsed(mutated(written(files), edits));
        } catch (error) {
          return assert.match(String(error), /^Error: (it |line \d+ |a (class|line) )/);
        }
        assert.ok(found.every(([, lines]) => lines.every(([line, n]) => Number.isInteger(line) && n >= 0)));
      });
      fc.assert(property, runs());
    });
  }
});
