// kai.toml, and those of its dependencies that give a path.
import { parse } from "smol-toml";
import { tableAt, textAt } from "../../base/data";
import { type Dependency, type Ecosystem, named, pathFrom } from "../declarations";

export const kaikai: Ecosystem = {
  fileNames: /^kai\.(toml|lock)$/,
  read(manifests, found) {
    for (const [manifest, document] of found.parseEach(named(manifests, "kai.toml"), parse)) {
      const dependencies = Object.values(tableAt(document, "dependencies")).flatMap((entry): Dependency[] => {
        const path = textAt(entry, "path");
        return path === undefined ? [] : [{ manifest, scope: "runtime", directory: pathFrom(manifest, path) }];
      });
      found.addProject(manifest, undefined, dependencies);
    }
  },
};
