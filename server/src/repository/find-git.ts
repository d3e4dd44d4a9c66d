// Finds the git program where an editor would: its setting, then PATH, then the places that installers use.
import { spawnSync } from "node:child_process";
import { delimiter, isAbsolute, join } from "node:path";
import { isProgram, programsOnPath } from "./program";

/** Without the developer tools, this is a stub that opens their installer. */
const MACOS_STUB = "/usr/bin/git";

export function usualPlaces(platform: string, env: NodeJS.ProcessEnv): string[] {
  if (platform !== "win32")
    return ["/opt/homebrew/bin/git", "/usr/local/bin/git", "/opt/local/bin/git"].filter(() => platform === "darwin");
  const homes = [
    env.ProgramW6432,
    env["ProgramFiles(x86)"],
    env.ProgramFiles,
    env.LocalAppData && join(env.LocalAppData, "Programs"),
  ];
  return homes.flatMap((home) => (home ? join(home, "Git", "cmd", "git.exe") : []));
}

/** `xcode-select -p` only prints, and fails when the tools are missing. */
const hasDeveloperTools = (): boolean => spawnSync("/usr/bin/xcode-select", ["-p"], { timeout: 5000 }).status === 0;

export function findGit(platform: string = process.platform, isStubSafe = hasDeveloperTools): string | undefined {
  const chosen = (process.env.BLAST_RADIUS_GIT_PATH ?? "").split(delimiter).filter((path) => isAbsolute(path));
  return [...chosen, ...programsOnPath("git"), ...usualPlaces(platform, process.env)].find(
    (path) => isProgram(path) && (platform !== "darwin" || path !== MACOS_STUB || isStubSafe()),
  );
}
