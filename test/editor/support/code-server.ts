// A real VS Code without a display: code-server on loopback, seen through headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { chromium, type Page } from "playwright-core";
import { findOnPath } from "../../../scripts/support.mjs";
import { scratchDirectory, write } from "../../support/repository";

/** Keeps the workbench quiet, and a busy machine free of work that no test looks at. */
export const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "security.workspace.trust.startupPrompt": "never",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "typescript.tsserver.useSyntaxServer": "always",
  "json.schemaDownload.enable": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "js/ts.tsserver.automaticTypeAcquisition.enabled": false,
};

/** conda's wrapper script takes the wrong Node.js, so its own is called directly. */
function codeServerCommand() {
  const named = process.env.CODE_SERVER!;
  const path = existsSync(named) ? resolve(named) : findOnPath(named);
  if (!path) throw new Error(`CODE_SERVER names ${named}, which does not exist.`);
  const entry = "share/code-server/out/node/entry.js";
  const prefix = [path, dirname(dirname(path))].find((directory) => existsSync(join(directory, entry)));
  return prefix ? [join(prefix, "bin/node"), join(prefix, entry)] : [realpathSync(path)];
}

export interface Options {
  vsix?: string;
  /** Folders start in Restricted Mode. */
  restricted?: boolean;
  settings?: object;
  environment?: object;
}

export async function startCodeServer({ vsix, restricted, settings, environment }: Options = {}) {
  const home = scratchDirectory();
  write(home, { "data/User/settings.json": JSON.stringify({ ...QUIET_SETTINGS, ...settings }) });
  const [program, ...first] = codeServerCommand();
  const args = [...first, "--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const env: NodeJS.ProcessEnv = { ...process.env, ...environment, HOME: home, EXTENSIONS_GALLERY: "{}" };
  for (const name of ["CONFIG", "DATA", "CACHE", "STATE"]) env[`XDG_${name}_HOME`] = join(home, name);
  // These would send the command to an editor that the developer has open, or move it to a fixed port.
  for (const name of ["VSCODE_IPC_HOOK_CLI", "PORT"]) delete env[name];
  if (vsix) execFileSync(program, [...args, "--install-extension", vsix], { env, stdio: "pipe" });

  args.push(
    "--bind-addr",
    "127.0.0.1:0",
    "--auth",
    "none",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  );
  if (!restricted) args.push("--disable-workspace-trust");
  const server = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const kill = () => {
    process.off("exit", kill);
    if (server.exitCode === null) process.kill(-server.pid!, "SIGKILL");
  };
  process.on("exit", kill);
  let output = "";
  const authority = await new Promise<string>((found, failed) => {
    server.on("exit", () => failed(new Error(`code-server ended:\n${output}`)));
    server.stdout.on("data", (chunk) => {
      const match = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec((output += chunk));
      if (match) found(match[1]);
    });
  });

  const executablePath = process.env.CHROMIUM ?? findOnPath("chromium", "chromium-browser", "google-chrome");
  if (!executablePath) throw new Error("No Chromium is on PATH. Install it, or name it in CHROMIUM.");
  const flags = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  // The workbench fetches schemas and the like. No test may depend on the internet, or reach it.
  flags.push("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  const browser = await chromium.launch({ executablePath, args: flags });
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  context.setDefaultTimeout(60_000);

  return {
    /** The home directory of the editor's user. */
    home,
    remote: (path: string) => `vscode-remote://${authority}${path}`,
    newPage: () => context.newPage(),
    async visit(page: Page, place: string, payload: string[][] = []) {
      const kind = place.endsWith(".code-workspace") ? "workspace" : "folder";
      await page.goto(
        `http://${authority}/?${new URLSearchParams({ [kind]: place, payload: JSON.stringify(payload) })}`,
      );
    },
    async stop() {
      await browser.close();
      const ended = once(server, "exit");
      kill();
      await ended;
    },
  };
}

export type CodeServer = Awaited<ReturnType<typeof startCodeServer>>;
