// Keeps the tests away from the user's cache and git settings, and removes what they leave behind.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), "blast-radius-test-")));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

writeFileSync(join(SCRATCH, "gitconfig"), "[user]\nname = Test\nemail = test@example.test\n");
for (const name of Object.keys(process.env)) if (name.startsWith("GIT_")) delete process.env[name];
process.env.GIT_CONFIG_GLOBAL = join(SCRATCH, "gitconfig");
process.env.GIT_CONFIG_NOSYSTEM = "1";
process.env.BLAST_RADIUS_CACHE_DIR = join(SCRATCH, "cache");
