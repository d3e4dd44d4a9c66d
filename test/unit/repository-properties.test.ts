import fc from "fast-check";
import assert from "node:assert/strict";
import { createTwoFilesPatch, diffLines } from "diff";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../server/src/base/errors";
import { compareTrees } from "../../server/src/repository/changes";
import { parseIndex } from "../../server/src/repository/embedded/index-file";
import { parseSettings } from "../../server/src/repository/embedded/settings";
import { countChangedLines } from "../../server/src/repository/line-counts";
import { parseFilePatches } from "../../server/src/repository/patch-parser";
import { decodeContent } from "../../server/src/repository/text";
import { runs } from "../support/properties";
import { git, repositoryWith, write } from "../support/repository";

const text = fc
  .array(fc.constantFrom("a\n", "b\n", "c\n", "ab\n", "\n", "a", `${"x".repeat(1500)}\n`), { maxLength: 20 })
  .map((parts) => parts.join(""));
const damage = fc.tuple(fc.nat(), fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 }));

function damaged(original, [cut, flips]) {
  const bytes = Buffer.from(original).subarray(0, 1 + (cut % (2 * original.length)));
  for (const [at, byte] of flips) bytes[at % bytes.length] = byte;
  return bytes;
}

function answersOrExplains(parse) {
  try {
    assert.ok(Array.isArray(parse()));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    assert.doesNotMatch(error.message, /\n/);
  }
}

describe("the readers of a repository", function () {
  this.timeout(0);

  it("count the lines of a shortest edit", () => {
    const property = fc.property(text, text, (before, after) => {
      const count = (side) =>
        diffLines(before, after).reduce((total, part) => total + (part[side] ? part.count : 0), 0);
      assert.deepEqual(countChangedLines(before, after), {
        linesAdded: count("added"),
        linesDeleted: count("removed"),
      });
    });
    fc.assert(property, runs());
  });

  it("stop counting moved lines in a huge shuffle", () => {
    const rows = Array.from({ length: 100_000 }, (_, index) => `${index}\n`);
    assert.deepEqual(countChangedLines(rows.join(""), `${rows.toReversed().join("")}new\n`), {
      linesAdded: 1,
      linesDeleted: 0,
    });
  });

  it("hold a bounded amount of text for a huge change", async () => {
    const content = { text: "x".repeat(2 * 1024 * 1024) };
    const read = async (files) => files.map(() => content);
    const tree = new Map(Array.from({ length: 50 }, (_, index) => [`${index}.js`, { id: `${index}`, mode: "100644" }]));
    const changes = await compareTrees({ tree: new Map(), read }, { tree, read });
    assert.deepEqual(
      [changes.length, changes.filter(({ change }) => change.after.skipped === "too-large").length],
      [50, 17],
    );
  });

  it("decode any bytes, and leave them as they were", () => {
    const property = fc.property(
      fc.constantFrom([], [0xfe, 0xff], [0xff, 0xfe], [0xef, 0xbb, 0xbf]),
      fc.uint8Array(),
      (mark, rest) => {
        const bytes = Uint8Array.from([...mark, ...rest]);
        const content = decodeContent(bytes);
        assert.ok(content.skipped === "binary" || !content.text.includes("\0"));
        assert.deepEqual([...bytes], [...mark, ...rest]);
      },
    );
    fc.assert(property, runs());
  });

  it("parse a damaged patch or explain why not", () => {
    const header =
      'diff --git "a/\\303\\251" b/b.ts\nsimilarity index 90%\nrename from "\\303\\251"\nrename to b.ts\nindex 1234567..89abcde 100644\n';
    const patch = header + createTwoFilesPatch("a/a.ts", "b/b.ts", "a\nb\n", "a\nc").replace(/^=+\n/, "");
    assert.deepEqual(
      parseFilePatches(Buffer.from(patch), "patch").map(({ from, to }) => [from, to]),
      [["é", "b.ts"]],
    );
    fc.assert(
      fc.property(damage, (how) => answersOrExplains(() => parseFilePatches(damaged(patch, how), "patch"))),
      runs(),
    );
  });

  it("parse a damaged index or explain why not", () => {
    const root = repositoryWith({ "src/a.ts": "a", "src/b.ts": "b" });
    for (const version of ["2", "4"]) {
      git(root, "update-index", "--index-version", version);
      const body = readFileSync(join(root, ".git/index")).subarray(0, -20);
      const withoutChecksum = (bytes) => Buffer.concat([bytes, Buffer.alloc(20)]);
      fc.assert(
        fc.property(damage, (how) => answersOrExplains(() => parseIndex(withoutChecksum(damaged(body, how))))),
        runs(),
      );
    }
  });

  it("parse settings as git does, and survive damaged ones", () => {
    const settings =
      '# c\n[Core] autoCRLF = "in"put ; c\n\tbare\n[remote "Or\\"igin"]\r\n\turl = a\\\n b # c\n\tpath = "x;y\\\\z"\n\tempty =\n';
    const root = repositoryWith({});
    write(root, { settings });
    const listed = git(root, "config", "--file", "settings", "--list").replace("core.bare", "core.bare=true");
    assert.deepEqual(
      parseSettings(settings).map((pair) => pair.join("=")),
      listed.split("\n"),
    );
    fc.assert(
      fc.property(damage, (how) => answersOrExplains(() => parseSettings(damaged(settings, how).toString()))),
      runs(),
    );
  });
});
