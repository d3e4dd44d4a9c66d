import type { PythonPlugin } from "../../languages/python/plugin";
import { UNKNOWN } from "../../syntax/expressions";
import { urlPattern } from "./urls";

const URL_PATTERN = /^django\.(conf\.)?urls\.(path|re_path|url)$/;

export const plugin: PythonPlugin = (w) => ({
  call: ({ node, name }) =>
    URL_PATTERN.test(name) && urlPattern(w, node, !name.endsWith(".path")) ? UNKNOWN : undefined,
});
