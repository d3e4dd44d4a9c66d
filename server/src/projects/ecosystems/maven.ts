// pom.xml. A module inherits its parents' dependencies, and every profile counts as active.
import { isTable, listAt, tableAt, textAt, textsAt } from "../../base/data";
import { directoryOf, joinPath } from "../../base/paths";
import { elementsNamed, parseXml } from "../../base/xml";
import { type Dependency, type Ecosystem, named, pathFrom, type Scope } from "../declarations";

export const maven: Ecosystem = {
  fileNames: /^pom\.xml$/,
  read(manifests, found) {
    const poms = found.parseEach(named(manifests, "pom.xml"), (text) => tableAt(parseXml(text), "project"));
    const lineages = new Map([...poms.keys()].map((manifest) => [manifest, lineageOf(manifest, poms)]));
    for (const [manifest, pom] of poms) {
      const modules = [...elementsNamed(pom, "modules")].flatMap((list) => textsAt(list, "module"));
      if (modules.length > 0) {
        const heirs = [...lineages].filter(([, lineage]) => lineage.includes(manifest));
        const members = heirs.map(([heir]) => directoryOf(heir));
        members.push(...modules.map((module) => pathFrom(manifest, module)));
        found.workspaces.push({ directory: directoryOf(manifest), files: ["pom.xml"], members });
        continue;
      }
      const lineage = lineages.get(manifest)!.map((path) => poms.get(path));
      const coordinatesOf = (element: unknown): string =>
        interpolate(`${textAt(element, "groupId") ?? ""}:${textAt(element, "artifactId") ?? ""}`, lineage);
      const dependencies: Dependency[] = [];
      for (const [element, scope] of lineage.flatMap((ancestor) => [...referencesOf(ancestor)])) {
        const name = coordinatesOf(element);
        if (name.includes("${") && mayBeLocal(name, poms))
          found.complain(manifest, `it depends on ${name}, whose property is not defined in the repository`);
        dependencies.push({ manifest, scope, name });
      }
      found.addProject(manifest, coordinatesOf({ groupId: groupOf(pom), artifactId: pom.artifactId }), dependencies);
    }
  },
};

function groupOf(pom: unknown): string | undefined {
  return textAt(pom, "groupId") ?? textAt(pom, "parent", "groupId");
}

/** The manifest and its parents in the repository, nearest first. */
function lineageOf(manifest: string, poms: ReadonlyMap<string, unknown>): string[] {
  const lineage = new Set([manifest]);
  for (const path of lineage) {
    const parent = tableAt(poms.get(path), "parent");
    const stated = pathFrom(path, textAt(parent, "relativePath") ?? "..");
    const match = [stated, joinPath(stated, "pom.xml"), ...poms.keys()].find((candidate) => {
      const pom = poms.get(candidate);
      return pom !== undefined && textAt(pom, "artifactId") === parent.artifactId && groupOf(pom) === parent.groupId;
    });
    if (match !== undefined && "artifactId" in parent) lineage.add(match);
  }
  return [...lineage];
}

function* referencesOf(pom: unknown): Generator<[element: unknown, scope: Scope]> {
  for (const parent of listAt(pom, "parent")) yield [parent, "build"];
  for (const holder of [pom, ...listAt(pom, "profiles", "profile")]) {
    for (const element of listAt(holder, "dependencies", "dependency")) {
      const isOptional = textAt(element, "optional") === "true";
      yield [element, textAt(element, "scope") === "test" ? "dev" : isOptional ? "optional" : "runtime"];
    }
    for (const element of listAt(holder, "dependencyManagement", "dependencies", "dependency"))
      if (textAt(element, "scope") === "import") yield [element, "build"];
    for (const plugin of listAt(holder, "build", "plugins", "plugin")) {
      const inputs = ["dependency", "path", "artifactItem"].flatMap((name) => [...elementsNamed(plugin, name)]);
      for (const element of [plugin, ...inputs].filter(isTable)) yield [element, "build"];
    }
  }
}

function interpolate(text: string, lineage: readonly unknown[], depth = 0): string {
  // Properties may refer to each other in a circle.
  if (depth > 4) return text;
  return text.replace(/\$\{([^}]+)\}/g, (whole, key: string) => {
    const path = key.replace(/^(project|pom)\./, "");
    const value =
      lineage.map((pom) => textAt(pom, "properties", key)).find((defined) => defined !== undefined) ??
      (path === "groupId" ? groupOf(lineage[0]) : textAt(lineage[0], ...path.split(".")));
    return value === undefined ? whole : interpolate(value, lineage, depth + 1);
  });
}

/** Whether the half of the coordinates that is known fits a module of the repository. */
function mayBeLocal(coordinates: string, poms: ReadonlyMap<string, unknown>): boolean {
  const [group = "", artifact = ""] = coordinates.split(":");
  return [...poms.values()].some(
    (pom) =>
      (group.includes("${") || group === groupOf(pom)) &&
      (artifact.includes("${") || artifact === textAt(pom, "artifactId")),
  );
}
