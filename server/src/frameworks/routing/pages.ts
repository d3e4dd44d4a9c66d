// The path of a page, from the folders that hold its file.

/** Folders in parentheses or after an @ group files without adding to the path, and "index" is its folder's page. */
export const pathOfFolders = (folders: string): string =>
  folders.replaceAll(/(^|(?<=\/))(\([^/]*\)|@[^/]*)(\/|$)/g, "").replace(/(^|\/)index$/, "");
