// What a click on a lens or a quick fix does in a client that is not the extension, with standard messages only.
import { type Location, MessageType, type Position, ShowMessageRequest } from "vscode-languageserver";
import type { Span } from "../protocol/findings";
import { count } from "../protocol/wording";
import type { Client } from "./client";
import type { Located } from "./workspace";

const MOST_CHOICES = 30;

export function callSitesAt({ session, file }: Located, { line, character }: Position): Promise<Span[]> {
  return session.ask((analysis) => analysis.callSites(file, line + 1, character));
}

export async function showLocation(client: Client, { uri, range }: Location): Promise<void> {
  if (client.capabilities.window?.showDocument?.support) {
    await client.connection.window.showDocument({ uri, selection: range, takeFocus: true });
  } else {
    const message = `${decodeURIComponent(uri)}:${range.start.line + 1}`;
    await client.connection.sendNotification("window/showMessage", { type: MessageType.Info, message });
  }
}

export async function chooseCaller(located: Located, position: Position): Promise<void> {
  const { client, locations } = located.session;
  const sites = await callSitesAt(located, position);
  const titleOf = ({ file, line }: Span): string => `${file}:${line}`;
  const titles = [...new Set(sites.map(titleOf))];
  const cut = titles.length > MOST_CHOICES ? ` (the first ${MOST_CHOICES}; \`blast-radius callers\` lists all)` : "";
  const chosen = await client.connection.sendRequest(ShowMessageRequest.type, {
    type: MessageType.Info,
    message: `Called from ${count(titles.length, "place")}${cut}`,
    actions: titles.slice(0, MOST_CHOICES).map((title) => ({ title })),
  });
  const site = sites.find((span) => titleOf(span) === chosen?.title);
  if (site) await showLocation(client, locations.locationOf(site));
}
