import type { Framework } from "../framework";

export const phoenix: Framework = {
  name: "Phoenix",
  families: ["elixir"],
  plugins: { elixir: () => import("./plugin") },
};
