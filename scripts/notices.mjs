// The licences of everything that dist/ holds a copy of, including what a package has itself bundled.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./support.mjs";

const PACKAGE = /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;
const read = (path) => readFileSync(path, "utf8").trim();

/** A text that is kept in licences/, for a package that ships none or is not installed by itself. */
function keptText(name) {
  const path = join(root, "scripts/licences", `${basename(name)}.txt`);
  return existsSync(path) ? read(path) : undefined;
}

function textsIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|thirdpartynotices)/i.test(entry.name))
    .map((entry) => read(join(folder, entry.name)))
    .join("\n\n");
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(read(join(folder, "package.json")));
  const text = textsIn(folder) || keptText(name);
  if (!text && !license) throw new Error(`${name} is bundled but states no licence.`);
  const credit = `By ${author?.name ?? author ?? "its authors"}. It ships no licence text; its terms stand in this file under other packages.`;
  return `${name} ${version} (${license ?? "see below"})\n\n${text ?? credit}\n`;
}

/** A module's source map names the packages that were built into it. */
function packagesInside(file) {
  const map = `${file}.map`;
  return existsSync(map) ? JSON.parse(read(map)).sources.flatMap((source) => PACKAGE.exec(source)?.[1] ?? []) : [];
}

function innerNoticeOf(name, holder) {
  const folder = join(root, "node_modules", name);
  const text = keptText(name) ?? (existsSync(folder) && textsIn(folder));
  if (!text)
    throw new Error(`${holder} has ${name} built in. Put its licence in scripts/licences/${basename(name)}.txt.`);
  return `${name} (built into ${holder})\n\n${text}\n`;
}

/** `files` are the absolute paths of bundled modules and grammars. */
export function thirdPartyNotices(files) {
  const bundled = files.filter((file) => PACKAGE.test(file));
  const folders = new Set(bundled.map((file) => PACKAGE.exec(file)[0]));
  const inner = bundled.flatMap((file) => {
    const holder = PACKAGE.exec(file)[1].replace("\\", "/");
    return [...new Set(packagesInside(file))]
      .filter((name) => name !== holder)
      .map((name) => innerNoticeOf(name, holder));
  });
  const notices = [...[...folders].map(noticeOf), ...inner];
  const introduction = "Blast Radius bundles the following software.\n";
  return [introduction, ...new Set(notices.sort())].join(`\n${"-".repeat(100)}\n`);
}
