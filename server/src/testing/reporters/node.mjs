// A node:test reporter that gives a line of JSON for each case. Node reports files one after another, each in order.
import { fileURLToPath } from "node:url";

export default async function* report(events) {
  const started = [];
  for await (const { type, data } of events) {
    if (type === "test:start") started.splice(data.nesting, Infinity, data);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const error = data.details?.error;
    const isPassedOn = error?.failureType === "subtestsFailed";
    if (data.details?.type === "suite" && (!error || isPassedOn)) continue;
    const around = [...started.slice(0, data.nesting), data];
    // A case that a helper declares has the helper's file.
    const place = around[0].file;
    const file = place?.startsWith("file:") ? fileURLToPath(place) : place;
    // A file that declares no test, or fails to load, is reported as a test with the file's name.
    const isFile = data.nesting === 0 && data.line <= 1 && data.column <= 1 && file?.endsWith(data.name);
    const status = data.skip || data.todo ? "skipped" : error ? "failed" : "passed";
    const message = error && !isPassedOn ? String(error.cause?.stack ?? error.cause ?? error.message) : undefined;
    yield `${JSON.stringify({ file, titles: isFile ? [] : around.map(({ name }) => name), status, message })}\n`;
  }
}
