import type { Framework } from "../framework";

export const remix: Framework = {
  name: "Remix",
  families: ["javascript"],
  isEntryPoint: (path) => /(^|\/)app\/(routes\/.+|(.+\/)?root\.\w+$)/.test(path),
  // In "orders.$id.tsx", dots part the segments. Any route but an index is also shown around those below it.
  pageOfFile(path) {
    if (/(^|\/)app\/root\.[jt]sx$/.test(path)) return { kind: "layout", path: "" };
    const parts = /(?:^|\/)app\/routes\/([^/]+?)(?:\/route)?\.[jt]sx?$/.exec(path)?.[1]?.split(".");
    const segments = parts
      ?.filter((part) => !part.startsWith("_"))
      .map((part) => part.replace(/^\$$/, "*").replace("$", ":").replace(/_$/, ""));
    return segments && { kind: parts!.at(-1) === "_index" ? "page" : "layout", path: segments.join("/") };
  },
};
