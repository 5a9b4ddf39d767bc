/**
 * Text that most links hold, as deflate's preset dictionary. It is part of format 1:
 * change one character and no existing link opens.
 */
export const DICTIONARY = "plan";
