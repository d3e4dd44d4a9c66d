// The language server's entry point. It speaks on stdio unless an argument names another transport.
import { setFlagsFromString } from "node:v8";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server";

// Left to itself, V8 lets the heap grow to three or four times what is in use before it collects.
setFlagsFromString("--heap-growing-percent=35");

if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) process.argv.push("--stdio");
serve(createConnection());
