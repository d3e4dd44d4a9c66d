import type { Framework } from "../framework";

export const aspNet: Framework = {
  name: "ASP.NET Core",
  families: ["dotnet"],
  plugins: { dotnet: () => import("./plugin") },
};
