import { FOR_A_LIBRARY } from "../../facts/channels";
import type { Framework } from "../framework";

export const alembic: Framework = {
  name: "Alembic",
  families: ["python"],
  // Migrations are found in a folder, and run by whatever makes the database.
  lookup(view) {
    if (!view.paths.some((path) => /(^|\/)(alembic\.ini|script\.py\.mako)$/.test(path))) return undefined;
    return {
      endsOf: (path, _, definitions) =>
        /(^|\/)(alembic|migrations)\/(.+\/)?versions\/[^/]+\.py$/.test(path)
          ? definitions.flatMap(({ name, parent }, definition) =>
              parent === 0 && /^(up|down)grade/.test(name)
                ? [{ side: "provides" as const, definition, channel: FOR_A_LIBRARY, keys: [] }]
                : [],
            )
          : [],
    };
  },
  isEntryPoint: (path) => /(^|\/)alembic\//.test(path),
};
