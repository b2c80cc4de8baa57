// What the first graph does not need, in a script of its own that state/markdown.js asks for.
import { markdownParser } from './state/markdown.js';
import { MarkdownIt } from './third_party/markdown-it.js';

// A link definition would vanish from the text, and a line of dashes in a log would make a heading of the line above.
const parser = new MarkdownIt({ html: false, linkify: true }).disable(['reference', 'lheading']);
// File names such as main.py are no addresses.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

markdownParser.set((text) => parser.parse(text, {}));
