// The same answers for coding agents: the MCP server, which reads the disk, and a tool that also sees unsaved buffers.
import * as vscode from "vscode";
import type { LanguageServer } from "./language-server";
import { Part } from "./parts";
import type { Repositories } from "./repositories";

interface ToolInput {
  /** Absolute; anything in the repository. */
  path?: string;
  function?: string;
}

const MOST_CHARACTERS = 16_000;

function bounded(markdown: string): string {
  if (markdown.length <= MOST_CHARACTERS) return markdown;
  const kept = markdown.slice(0, markdown.lastIndexOf("\n", MOST_CHARACTERS));
  const left = markdown.slice(kept.length).trim().split("\n").length;
  return `${kept}\n\n${left} more lines were left out. Ask about one function for a shorter answer.\n`;
}

export class AgentTools extends Part {
  /** The repositories that VS Code was last told of. */
  private offered = "";

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: LanguageServer,
    private readonly repositories: Repositories,
  ) {
    super();
    this.own(server.onDidChange(() => this.followRepositories()));
    // Some editors built on VS Code have neither API.
    const lm = vscode.lm as Partial<typeof vscode.lm> | undefined;
    const mcp = lm?.registerMcpServerDefinitionProvider?.("blastRadius.mcp", {
      onDidChangeMcpServerDefinitions: this.onDidChange,
      provideMcpServerDefinitions: () => this.mcpServers(),
    });
    const tool = lm?.registerTool?.<ToolInput>("blastRadius_impact", {
      prepareInvocation: () => ({ invocationMessage: "Working out the blast radius" }),
      invoke: async ({ input }) =>
        new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(await this.answer(input))]),
    });
    for (const registration of [mcp, tool]) if (registration) this.own(registration);
  }

  /** One for each repository, and none in Restricted Mode, since the server runs git. */
  mcpServers(): vscode.McpStdioServerDefinition[] {
    const all = vscode.workspace.isTrusted ? this.repositories.all : [];
    const { version } = this.context.extension.packageJSON as { version: string };
    return all.map(({ uri, name }) => {
      // The editor's own runtime, since the user may have no Node.js.
      const definition = new vscode.McpStdioServerDefinition(
        all.length > 1 ? `Blast Radius (${name})` : "Blast Radius",
        process.execPath,
        [this.context.asAbsolutePath("dist/cli.js"), "mcp"],
        { ELECTRON_RUN_AS_NODE: "1" },
        version,
      );
      definition.cwd = vscode.Uri.parse(uri);
      return definition;
    });
  }

  private followRepositories(): void {
    const now = this.server.repositories?.map(({ uri }) => `${vscode.workspace.isTrusted} ${uri}`).join("\n");
    if (now === undefined || now === this.offered) return;
    this.offered = now;
    this.changed.fire();
  }

  private async answer({ path, function: name }: ToolInput): Promise<string> {
    const { all } = this.repositories;
    const place = path ? vscode.Uri.file(path) : vscode.window.activeTextEditor?.document.uri;
    const repository = this.repositories.around(place) ?? (all.length === 1 ? all[0] : undefined);
    if (!repository) {
      const roots = all.map(({ uri }) => vscode.Uri.parse(uri).fsPath).join(", ");
      throw new Error(roots ? `Give an absolute path in one of: ${roots}` : "No git repository is open.");
    }
    return bounded(await this.server.request("blastRadius/markdown", { uri: repository.uri, function: name }));
  }
}
