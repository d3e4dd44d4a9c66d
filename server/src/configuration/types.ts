export type PathTest = (path: string) => boolean;

export interface Seam {
  provider: string;
  consumers: string[];
}

/** The word of a stated command that stands for the selected files. */
export const FILES_PLACEHOLDER = "{files}";

/** How a project says that some of its tests are started. */
export interface StatedRunner {
  tests: PathTest;
  command: string[];
  /** The root is "". */
  cwd: string;
  /** The JUnit report that the command writes, or a folder of them. */
  results: string | undefined;
}

/** `.blast-radius.toml`, with its globs compiled. */
export interface Configuration {
  inert: PathTest;
  entryPoints: PathTest;
  tests: PathTest;
  exclude: PathTest;
  critical: PathTest;
  flaky: PathTest;
  /** Paths of coverage reports. */
  coverage: string[];
  seams: Seam[];
  runners: StatedRunner[];
  /** What could not be read, one line each. The rest of the file still applies. */
  problems: { file: string; line?: number; message: string }[];
}
