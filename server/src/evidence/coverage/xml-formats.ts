// Coverage reports in XML: Cobertura's, JaCoCo's and Clover's. They are read as a stream of tags, since a tree of a
// large report would take many times its size.
import type * as Sax from "sax";
import {
  addLine,
  type CoverageReport,
  detached,
  hitsOfLines,
  hitsOfStatements,
  type LineHits,
  NumbersByFile,
} from "./line-hits";

type Attributes = Record<string, string | undefined>;

interface Format {
  /** Matches the names of the root and of an element in it, joined by a comma. */
  start: RegExp;
  /** The element that stands for a file, and how many levels below it its lines are. */
  file: string;
  depth: number;
  pathOf(file: Attributes, packageName: string): string | undefined;
  /** A line's number and count. */
  lineOf(line: Attributes): [number, number];
  fold: (numbers: readonly number[]) => LineHits;
  isByPackage?: boolean;
}

const numberOf = (text: string | undefined): number => Number(text || NaN);

const FORMATS: Format[] = [
  // Cobertura. The lines under <methods> lie deeper, and repeat those of their class.
  {
    start: /^coverage,packages$/,
    file: "class",
    depth: 2,
    pathOf: ({ filename }) => filename,
    lineOf: ({ number, hits }) => [numberOf(number), numberOf(hits)],
    fold: hitsOfLines,
  },
  // JaCoCo counts a line's covered instructions, not how often they ran.
  {
    start: /^report,(sessioninfo|group|package)$/,
    file: "sourcefile",
    depth: 1,
    pathOf: ({ name }, packageName) => name && (packageName ? `${packageName}/${name}` : name),
    lineOf: ({ nr, ci = "0" }) => [numberOf(nr), Math.min(numberOf(ci), 1)],
    fold: hitsOfLines,
    isByPackage: true,
  },
  // Clover. A condition may have only the counts of its two outcomes.
  {
    start: /^coverage,project$/,
    file: "file",
    depth: 1,
    pathOf: ({ path, name }) => path ?? name,
    lineOf: ({ num, count, truecount, falsecount }) => [
      numberOf(num),
      count === undefined ? numberOf(truecount) + numberOf(falsecount) : numberOf(count),
    ],
    fold: hitsOfStatements,
  },
];

export function parseXmlReport(text: string): CoverageReport {
  // Loaded on demand: most repositories have no such report.
  const parser = (require("sax") as typeof Sax).parser(true);
  const files = new NumbersByFile();
  const sources: string[] = [];
  const open: string[] = [];
  let format: Format | undefined;
  let [path, packageName] = ["", ""];
  parser.onopentag = (tag) => {
    const { name, attributes } = tag as Sax.Tag;
    open.push(name);
    if (open.length === 2) format ??= FORMATS.find(({ start }) => start.test(open.join()));
    if (name === "package") packageName = attributes.name?.trim() ?? "";
    else if (name === format?.file) {
      path = format.pathOf(attributes, packageName)?.trim() ?? "";
      if (path === "") throw new Error(`a ${name} has no file name`);
    } else if (name === "line" && format && open.at(-1 - format.depth) === format.file) {
      addLine(files, path, ...format.lineOf(attributes));
    }
  };
  parser.onclosetag = () => open.pop();
  parser.ontext = parser.oncdata = (content) => {
    if (open.at(-1) === "source" && content.trim() !== "") sources.push(detached(content.trim()));
  };
  parser.onerror = () => {
    throw new Error("it is cut short, or is not well-formed XML");
  };
  parser.write(text).close();
  if (!format) throw new Error("it is XML, but not Cobertura's, JaCoCo's or Clover's");
  return { files: files.foldedBy(format.fold), sources, isByPackage: format.isByPackage };
}
