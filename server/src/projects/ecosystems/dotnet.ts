// .NET project files and their ProjectReference items. Conditions are taken as true, and imports are not followed.
import { textAt } from "../../base/data";
import { directoryOf, fileNameOf } from "../../base/paths";
import { elementsNamed, parseXml } from "../../base/xml";
import { type Dependency, type Ecosystem, pathFrom } from "../declarations";

export const PROJECT_FILE = /\.(cs|fs|vb)proj$/;
/** These apply to every project in or under their folder. */
const SHARED_FILE = /\.slnx?$|^Directory\.(Build\.(props|targets)|Packages\.props)$|^global\.json$/;

export const dotnet: Ecosystem = {
  fileNames: new RegExp(`${PROJECT_FILE.source}|${SHARED_FILE.source}|^packages\\.(lock\\.json|config)$`),
  read(manifests, found) {
    const projectFiles = manifests.filter((path) => PROJECT_FILE.test(path));
    if (projectFiles.length === 0) return;
    for (const path of manifests.filter((candidate) => SHARED_FILE.test(fileNameOf(candidate))))
      found.workspaces.push({ directory: directoryOf(path), files: [fileNameOf(path)] });
    for (const [manifest, document] of found.parseEach(projectFiles, parseXml)) {
      const dependencies: Dependency[] = [];
      for (const reference of elementsNamed(document, "ProjectReference")) {
        const scope = textAt(reference, "@OutputItemType") === "Analyzer" ? "build" : "runtime";
        for (const written of textAt(reference, "@Include")?.split(";").filter(Boolean) ?? []) {
          const path = written.trim().replace(/^\$\(MSBuild(ThisFile|Project)Directory\)/, "./");
          const name = path.split(/[/\\)]/).at(-1)!;
          if (!/[$*]/.test(path))
            dependencies.push({ manifest, scope, directory: directoryOf(pathFrom(manifest, path)) });
          // Where a property hides the folder, the project file's name still tells which one is meant.
          else dependencies.push({ manifest, scope, name, local: true });
        }
      }
      found.addProject(manifest, fileNameOf(manifest), dependencies);
    }
  },
};
