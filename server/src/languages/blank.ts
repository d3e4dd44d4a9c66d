/** Spaces in place of the text, so that every offset and line stays as it was. */
export const blank = (text: string): string => text.replaceAll(/[^\r\n]/g, " ");
