// A plain LSP client for the built server. By default it declares almost nothing, and watches no files.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, type Diagnostic, type InitializeParams } from "vscode-languageserver/node";
import type { Report } from "../../server/src/protocol/report";

// oxlint-disable-next-line typescript/no-explicit-any -- tests assert on raw messages
type Json = any;

const DIST = resolve(__dirname, "../../dist");
const running = new Set<Client>();

export const closeClients = () => Promise.all([...running].map((client) => client.close()));

export class Client {
  readonly diagnostics = new Map<string, Diagnostic[]>();
  /** Every notification and request of the server, in order. */
  readonly received: { method: string; params: Json }[] = [];
  /** How the server's requests are answered, by method; null otherwise. */
  readonly answers: Record<string, (params: Json) => unknown> = {};
  readonly server;
  readonly connection;
  private version = 0;

  static async open(root: string, params: Partial<InitializeParams> = {}, argv = ["server.js", "--stdio"], env = {}) {
    const client = new Client(root, argv, env);
    await client.request("initialize", {
      processId: process.pid,
      rootUri: client.uri("."),
      capabilities: {},
      ...params,
    });
    await client.notify("initialized", {});
    return client;
  }

  private constructor(
    readonly root: string,
    [program, ...args]: string[],
    env: object,
  ) {
    this.server = spawn(process.execPath, [join(DIST, program), ...args], {
      env: { ...process.env, ...env },
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.connection = createMessageConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification((method: string, params: Json) => {
      this.received.push({ method, params });
      if (method === "textDocument/publishDiagnostics") this.diagnostics.set(params.uri, params.diagnostics);
    });
    this.connection.onUnhandledProgress(({ value }) => this.received.push({ method: "$/progress", params: value }));
    this.connection.onRequest((method: string, params: Json) => {
      this.received.push({ method, params });
      return this.answers[method]?.(params) ?? null;
    });
    this.connection.listen();
    running.add(this);
  }

  uri = (file: string) => pathToFileURL(resolve(this.root, file)).href;
  request = <T = Json>(method: string, params?: object) =>
    this.connection.sendRequest<T>(method, ...(params ? [params] : []));
  notify = (method: string, params?: object) => this.connection.sendNotification(method, params);
  report = (file = ".") => this.request<Report>("blastRadius/report", { uri: this.uri(file) });
  all = (method: string) => this.received.filter((message) => message.method === method).map(({ params }) => params);

  show(file: string, text = readFileSync(join(this.root, file), "utf8")) {
    const textDocument = { uri: this.uri(file), languageId: "plaintext", version: ++this.version, text };
    return this.notify("textDocument/didOpen", { textDocument });
  }

  type(file: string, text: string, range?: object) {
    const textDocument = { uri: this.uri(file), version: ++this.version };
    return this.notify("textDocument/didChange", { textDocument, contentChanges: [{ text, range }] });
  }

  /** A request about a place; `line` is 1-based. */
  at(method: string, file: string, line = 1, character = 0) {
    const position = { line: line - 1, character };
    const range = { start: position, end: position };
    return this.request(method, {
      textDocument: { uri: this.uri(file) },
      position,
      range,
      context: { diagnostics: [] },
    });
  }

  async lensTitles(file: string): Promise<string[]> {
    return (await this.at("textDocument/codeLens", file)).map((lens) => lens.command.title);
  }

  /** Each as "file:line code severity". */
  get shown() {
    return [...this.diagnostics]
      .flatMap(([uri, diagnostics]) => {
        const file = relative(this.root, fileURLToPath(uri)).replaceAll("\\", "/");
        return diagnostics.map(({ range, code, severity }) => `${file}:${range.start.line + 1} ${code} ${severity}`);
      })
      .sort();
  }

  /** Returns the server's exit code. */
  async close() {
    running.delete(this);
    const exited = once(this.server, "exit");
    await this.request("shutdown");
    await this.notify("exit");
    const [code] = await exited;
    this.connection.dispose();
    return code;
  }
}

export const LIBRARY = "export function half(n: number) {\n  return n / 2;\n}\n";
export const EDITED = LIBRARY.replace("n / 2", "n >> 1");

/** `half` has a tested caller and an untested one. */
export const SAMPLE = {
  "package.json": '{ "name": "sample", "devDependencies": { "vitest": "^3.0.0" } }\n',
  "src/half.ts": LIBRARY,
  "src/bare.ts": 'import { half } from "./half";\n\nexport function bare() {\n  return half(4);\n}\n',
  "src/safe.ts": 'import { half } from "./half";\n\nexport function safe() {\n  return half(2);\n}\n',
  "test/safe.test.ts":
    'import { test } from "vitest";\nimport { safe } from "../src/safe";\n\ntest("safe", () => safe());\n',
};

export const WARNINGS = ["src/bare.ts:4 unprotected-caller 2", "src/half.ts:1 untested-reach 2"];
