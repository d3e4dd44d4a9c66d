import type { Framework } from "../framework";

export const express: Framework = {
  name: "Express, Fastify, Hono and Koa",
  families: ["javascript"],
  plugins: { javascript: () => import("./plugin") },
};
