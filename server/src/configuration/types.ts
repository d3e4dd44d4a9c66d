export type PathTest = (path: string) => boolean;

export interface Seam {
  provider: string;
  consumers: string[];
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
  /** What could not be read, one line each. The rest of the file still applies. */
  problems: { file: string; line?: number; message: string }[];
}
