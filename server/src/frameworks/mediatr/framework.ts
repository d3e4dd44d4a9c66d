import type { Framework } from "../framework";

export const mediatR: Framework = {
  name: "MediatR",
  families: ["dotnet"],
  plugins: { dotnet: () => import("./plugin") },
};
