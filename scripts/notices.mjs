// The licences of everything that dist/ holds a copy of.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** `files` are the absolute paths of bundled modules and grammars. */
export function thirdPartyNotices(files) {
  const folders = files.flatMap((file) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file) ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|thirdpartynotices)/i.test(entry.name))
      .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
    if (texts.length === 0 && !license) throw new Error(`${name} is bundled but states no licence.`);
    const text = texts.join("\n\n") || `By ${author?.name ?? author ?? "its authors"}. It ships no licence text.`;
    return `${name} ${version} (${license ?? "see below"})\n\n${text}\n`;
  });
  const introduction = "Blast Radius bundles the following software.\n";
  return [introduction, ...new Set(notices.sort())].join(`\n${"-".repeat(100)}\n`);
}
