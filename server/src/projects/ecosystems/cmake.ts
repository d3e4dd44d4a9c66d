// CMake. Links between targets are not read, so a whole tree of CMakeLists.txt files is one project.
import { directoriesAbove, directoryOf } from "../../base/paths";
import { type Ecosystem, named } from "../declarations";

export const cmake: Ecosystem = {
  fileNames: /^(CMakeLists\.txt|CMakePresets\.json|conanfile\.txt|vcpkg\.json)$/,
  read(manifests, found) {
    const lists = named(manifests, "CMakeLists.txt");
    const directories = new Set(lists.map(directoryOf));
    for (const manifest of lists)
      if (![...directoriesAbove(directoryOf(manifest))].some((above) => directories.has(above)))
        found.addProject(manifest);
  },
};
