// The language server's entry point. It speaks on stdio unless an argument names another transport.
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server";

if (!process.argv.some((argument) => /^--(stdio|node-ipc|socket|pipe)\b/.test(argument))) process.argv.push("--stdio");
serve(createConnection());
