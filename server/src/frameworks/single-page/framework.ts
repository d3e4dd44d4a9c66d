import type { Framework } from "../framework";

/** Where Vite, Angular and Create React App start. Which page a path shows is decided in the browser. */
export const singlePage: Framework = {
  name: "Single-page applications",
  families: ["javascript"],
  pageOfFile: (path) =>
    /(^|\/)src\/(main\.[jt]sx?|index\.[jt]sx)$/.test(path) ? { kind: "start", path: "" } : undefined,
};
