// The other end of the connection: what it can do, what its user has set, and the messages we send it.
import type { ClientCapabilities, Connection, InitializeParams } from "vscode-languageserver";
import { messageOf, UserError } from "../base/errors";
import { CLIENT_COMMANDS, type InitializationOptions, type ServerNotifications } from "../protocol/protocol";
import { readSettings, type Settings } from "./settings";

/** What the server does itself, with standard messages, for a client that is not the extension. */
export const SERVER_COMMANDS = {
  showCallers: "blastRadius.server.showCallers",
  open: "blastRadius.server.open",
} as const;

export class Client {
  readonly capabilities: ClientCapabilities;
  readonly options: InitializationOptions;
  readonly commands: { showCallers: string; open: string };
  settings: Settings;

  constructor(
    readonly connection: Connection,
    params: InitializeParams,
  ) {
    this.capabilities = params.capabilities ?? {};
    this.options = (params.initializationOptions ?? {}) as InitializationOptions;
    this.commands = this.options.extension ? CLIENT_COMMANDS : SERVER_COMMANDS;
    this.settings = this.readSettings(this.options.blastRadius);
  }

  /** It can be asked to watch a directory, also one outside its workspace. */
  get watchesFiles(): boolean {
    const watching = this.capabilities.workspace?.didChangeWatchedFiles;
    return Boolean(watching?.dynamicRegistration && watching.relativePatternSupport);
  }

  get refreshesLenses(): boolean {
    return Boolean(this.capabilities.workspace?.codeLens?.refreshSupport);
  }

  readSettings(section: unknown): Settings {
    return readSettings(section, (message) => this.connection.console.warn(message));
  }

  notify<M extends keyof ServerNotifications>(method: M, params: ServerNotifications[M]): void {
    this.inBackground(this.connection.sendNotification(method, params));
  }

  refreshLenses(): void {
    if (this.refreshesLenses) this.inBackground(this.connection.sendRequest("workspace/codeLens/refresh"));
  }

  /** For work that nobody waits for: its failure goes to the log. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.logError(error));
  }

  logError(error: unknown): void {
    const isBug = error instanceof Error && !(error instanceof UserError);
    this.connection.console.error(isBug ? (error.stack ?? error.message) : messageOf(error));
  }
}
