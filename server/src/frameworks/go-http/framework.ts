import type { Framework } from "../framework";

export const goHttp: Framework = {
  name: "net/http, chi, Gin and Echo",
  families: ["go"],
  plugins: { go: () => import("./plugin") },
};
