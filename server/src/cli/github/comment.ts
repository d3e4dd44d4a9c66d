// Keeps one comment on a pull request up to date, through GitHub's REST API.
import { listAt, textAt, valueAt } from "../../base/data";

/** GitHub refuses a longer body. */
export const LONGEST_COMMENT = 65_536;
const TIMEOUT_MS = 30_000;

export interface PullRequest {
  api: string;
  /** "owner/name" */
  repository: string;
  number: number;
  token: string;
}

/** `body` starts with `marker`, by which a later run finds it. Throws an Error that says what GitHub refused. */
export async function upsertComment(
  { api, repository, number, token }: PullRequest,
  marker: string,
  body: string,
): Promise<void> {
  const request = (method: string, path: string, content?: object): Promise<Response> =>
    fetch(`${api}${path}`, {
      method,
      headers: {
        accept: "application/vnd.github+json",
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        "user-agent": "blast-radius",
        "x-github-api-version": "2022-11-28",
      },
      ...(content && { body: JSON.stringify(content) }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  const comments = `/repos/${repository}/issues/${number}/comments`;

  // A workflow's own token belongs to no user and is refused here; its comments are a bot's.
  const user = await request("GET", "/user");
  const login = user.ok ? textAt(await user.json(), "login") : undefined;
  const isOurs = (comment: unknown): boolean =>
    textAt(comment, "body")?.startsWith(marker) === true &&
    (login === undefined ? textAt(comment, "user", "type") === "Bot" : textAt(comment, "user", "login") === login);

  let earlier: unknown;
  for (let page = 1, hasMore = true; hasMore && earlier === undefined; page++) {
    const response = accepted(await request("GET", `${comments}?per_page=100&page=${page}`));
    earlier = listAt(await response.json()).find(isOurs);
    hasMore = response.headers.get("link")?.includes('rel="next"') ?? false;
  }
  if (earlier !== undefined) {
    const response = await request("PATCH", `/repos/${repository}/issues/comments/${Number(valueAt(earlier, "id"))}`, {
      body,
    });
    // Someone may have deleted it since it was listed.
    if (response.status !== 404) return void accepted(response);
  }
  accepted(await request("POST", comments, { body }));
}

function accepted(response: Response): Response {
  if (response.ok) return response;
  const cause = 'the token of a fork is read-only, and any other needs "pull-requests: write"';
  throw new Error(`GitHub answered ${response.status}${[403, 404].includes(response.status) ? `: ${cause}` : ""}`);
}
