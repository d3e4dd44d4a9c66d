import type { Framework } from "../framework";
import { readMocks } from "./mocks";

export const jest: Framework = {
  name: "Jest and Vitest",
  families: ["javascript"],
  plugins: { javascript: () => import("./plugin") },
  lookup: readMocks,
};
