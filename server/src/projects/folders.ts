// What the names of a path's folders say about it.

const TEST_FOLDER =
  /^(tests?|__tests__|spec|e2e|testdata|__snapshots__|__fixtures__|__mocks__|.+\.(Unit|Integration)?Tests?)$/i;

export function isUnderTestFolder(path: string): boolean {
  return path
    .split("/")
    .slice(0, -1)
    .some((folder) => TEST_FOLDER.test(folder));
}

/** False under installed dependencies, build output and the fixtures of tests, whose manifests are not projects. */
export function isSearchedForManifests(path: string): boolean {
  let [inSource, inTests] = [false, false];
  for (const folder of path.split("/").slice(0, -1)) {
    if (/^(node_modules|vendor|testdata|site-packages|\.yarn|\.venv|__fixtures__)$/.test(folder)) return false;
    if (!inSource && /^(deps|_build|target)$/.test(folder)) return false;
    if (inTests && folder === "fixtures") return false;
    inSource ||= /^(src|lib|app)$/.test(folder);
    inTests ||= TEST_FOLDER.test(folder);
  }
  return true;
}
